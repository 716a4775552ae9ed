import { Queue } from '../kit/queue.js'
import type { CachedDatabase } from './cached-database.js'

/** A second connection, for reads while the first is held up. It is opened when first needed. */
export class SpareReader {
  private db: CachedDatabase | undefined
  private readonly transactions = new Queue()

  constructor(private readonly connect: () => CachedDatabase) {}

  read<T>(body: (db: CachedDatabase) => Promise<T>): Promise<T> {
    return this.transactions.run(async () => {
      const db = (this.db ??= this.connect())
      db.run('BEGIN')
      try {
        return await body(db)
      } finally {
        if (db.database.inTransaction) db.run('ROLLBACK')
      }
    })
  }

  /** Resolves when the reads that have come so far are over. */
  finish(): Promise<void> {
    return this.transactions.run(async () => undefined)
  }

  close(): void {
    this.db?.database.close()
    this.db = undefined
  }
}
