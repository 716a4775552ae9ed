import type { Schema, Store } from '../../ports/index.js'
import { SCHEMA } from './fixtures.js'

/**
 * Begins a fault that keeps every store on the data, also one that connects later, from saving
 * a large write. It gives the function that ends the fault. It may be called during a transaction,
 * so it must not wait for one.
 */
export type Outage = () => EndOutage | Promise<EndOutage>
type EndOutage = () => unknown

/** A transaction that a host has begun on the store's data. */
export interface BegunTransaction {
  /** What the store's `join` takes. */
  readonly connection: unknown
  commit(): unknown
  rollback(): unknown
}

/** The place where a store keeps its data: a file, a folder, a database schema. */
export interface Backing {
  /** A store on this data, not yet opened. One that lives in memory may be the same every time. */
  connect(): Store
  /**
   * The faults that you can bring about, such as a cut connection and a full disk, by any names.
   * Without one, the cases that need them are skipped.
   */
  readonly outages?: Readonly<Record<string, Outage>>
  /** For a store that has `join`. Without it, those cases are skipped. */
  begin?(): BegunTransaction | Promise<BegunTransaction>
  /** Called once every store is closed. */
  dispose?(): void | Promise<void>
}

/** Gives a case its stores, all on the same data. They are closed after the case. */
export interface Rig {
  connect(): Store
  open(schema?: Schema): Promise<Store>
  readonly outages: Readonly<Record<string, Outage>>
  readonly begin: Backing['begin']
}

export interface StoreCase {
  readonly name: string
  /** What the store or its backing lacks for this case, if anything. */
  whySkipped?(rig: Rig): string | undefined
  /** Rejects when the store breaks the rule. */
  run(rig: Rig): Promise<void>
}

/** A case that starts from one open store. */
export function rule(name: string, check: (store: Store, rig: Rig) => Promise<void>): StoreCase {
  return { name, run: async (rig) => check(await rig.open(), rig) }
}

/** Resolves to the reason, if the case had to be skipped. */
export async function runCase(storeCase: StoreCase, backing: Backing): Promise<string | undefined> {
  const stores = new Set<Store>()
  const rig: Rig = {
    outages: backing.outages ?? {},
    begin: backing.begin?.bind(backing),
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
    const reason = storeCase.whySkipped?.(rig)
    if (!reason) await storeCase.run(rig)
    return reason
  } finally {
    for (const store of stores) await store.close()
    await backing.dispose?.()
  }
}
