import { MemoryStore } from '../adapters/stores/memory/index.js'
import { StoreError, type Writer } from '../ports/index.js'

/** A call got as far as changing something, so it needs a store that lasts. */
export class FirstWrite extends StoreError {
  constructor() {
    super('unavailable', 'There is no store yet.')
  }
}

/**
 * Stands in for a store that does not exist yet, so that neither a read nor a refused write
 * leaves one behind. Once sealed, it stops a transaction at its first change.
 */
export class ScratchStore extends MemoryStore {
  private isSealed = false

  seal(): void {
    this.isSealed = true
  }

  override write<T>(body: (writer: Writer) => Promise<T>): Promise<T> {
    if (!this.isSealed) return super.write(body)

    const stop = () => Promise.reject(new FirstWrite())
    return super.write((tx) =>
      body({
        get: (table, ids) => tx.get(table, ids),
        find: (table, query) => tx.find(table, query),
        total: (table, range, column) => tx.total(table, range, column),
        search: (table, search) => tx.search(table, search),
        reserveIds: stop,
        insert: stop,
        update: stop,
        delete: stop,
      }),
    )
  }
}
