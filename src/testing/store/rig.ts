import type { Schema, Store } from '../../ports/index.js'
import { SCHEMA } from './fixtures.js'

/** The place where a store keeps its data: a file, a folder, a database schema. */
export interface Backing {
  /** A store on this data, not yet opened. One that lives in memory may be the same every time. */
  connect(): Store
  /** Called once every store is closed. */
  dispose?(): void | Promise<void>
}

/** Gives a case its stores, all on the same data. They are closed after the case. */
export interface Rig {
  connect(): Store
  open(schema?: Schema): Promise<Store>
}

export interface StoreCase {
  readonly name: string
  /** Rejects when the store breaks the rule. */
  run(rig: Rig): Promise<void>
}

/** A case that starts from one open store. */
export function rule(name: string, check: (store: Store, rig: Rig) => Promise<void>): StoreCase {
  return { name, run: async (rig) => check(await rig.open(), rig) }
}

export async function runCase(storeCase: StoreCase, backing: Backing): Promise<void> {
  const stores = new Set<Store>()
  const rig: Rig = {
    connect() {
      const store = backing.connect()
      stores.add(store)
      return store
    },
    async open(schema = SCHEMA) {
      const store = rig.connect()
      await store.open(schema)
      return store
    },
  }

  try {
    await storeCase.run(rig)
  } finally {
    for (const store of stores) await store.close()
    await backing.dispose?.()
  }
}
