import type { Reader, Schema, Store, Writer } from '../../../ports/index.js'

const LOOK_FOR_STORE_MS = 250

/** A store that may not have been made yet. Whoever provides it also closes it. */
export interface RealStore {
  exists(): boolean
  /** Makes it if it is missing. */
  open(): Promise<Store>
}

/**
 * Answers from a stand-in while the real store does not exist, and makes the real one at the first
 * change. So a read, or a write that is refused before it changes anything, leaves no store behind.
 */
export class DeferredStore implements Store {
  private isSealed = false

  constructor(
    private readonly standIn: Store,
    private readonly real: RealStore,
  ) {}

  open(schema: Schema): Promise<void> {
    return this.standIn.open(schema)
  }

  /** Until this is called, writes go to the stand-in, to give it what a new store starts with. */
  seal(): void {
    this.isSealed = true
  }

  async read<T>(body: (reader: Reader) => Promise<T>): Promise<T> {
    const store = this.isSealed && this.real.exists() ? await this.real.open() : this.standIn
    return store.read(body)
  }

  async write<T>(body: (writer: Writer) => Promise<T>): Promise<T> {
    if (!this.isSealed) return this.standIn.write(body)

    if (!this.real.exists()) {
      let triedToChange = false
      try {
        return await this.standIn.read((tx) =>
          body(withoutChanges(tx, () => (triedToChange = true))),
        )
      } catch (error) {
        if (!triedToChange) throw error
      }
    }
    // The port lets a store start a transaction's body again.
    return (await this.real.open()).write(body)
  }

  /** The stand-in never changes. Once there is a real store, anything in it may have. */
  watch(_tables: readonly string[], listener: () => void): () => void {
    const timer = setInterval(() => this.real.exists() && listener(), LOOK_FOR_STORE_MS).unref()
    return () => clearInterval(timer)
  }

  close(): Promise<void> {
    return this.standIn.close()
  }
}

function withoutChanges(tx: Reader, onAttempt: () => void): Writer {
  const refuse = (): Promise<never> => {
    onAttempt()
    return Promise.reject(new Error('There is no store to change yet.'))
  }
  return {
    get: (table, ids) => tx.get(table, ids),
    find: (table, query) => tx.find(table, query),
    total: (table, range, column) => tx.total(table, range, column),
    search: (table, search) => tx.search(table, search),
    reserveIds: refuse,
    insert: refuse,
    update: refuse,
    delete: refuse,
  }
}
