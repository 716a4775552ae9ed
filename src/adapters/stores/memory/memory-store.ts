import { closedStoreError } from '../../../domain/core/index.js'
import type { Reader, Schema, Store, Writer } from '../../../ports/index.js'
import { refuseNewerFormat } from '../kit/errors.js'
import { lend } from '../kit/lend.js'
import { Queue } from '../kit/queue.js'
import { Watchers } from '../kit/watchers.js'
import { type MemoryTable, reshapeTables } from './memory-table.js'
import { MemoryTransaction } from './memory-transaction.js'

/** Keeps a workspace in this object. After `close`, `open` brings the same rows back. */
export class MemoryStore implements Store {
  private tables = new Map<string, MemoryTable>()
  private version: number | undefined
  private isOpen = false
  private readonly queue = new Queue()
  private readonly watchers = new Watchers()

  open(schema: Schema): Promise<void> {
    return this.queue.run(async () => {
      const found = this.version ?? schema.version
      refuseNewerFormat('This store', found, schema.version)

      const tables = reshapeTables(this.tables, schema.tables)
      if (found < schema.version)
        await lend(new MemoryTransaction(tables), async (tx) => schema.migrate?.(tx, found))

      this.tables = tables
      this.version = schema.version
      this.isOpen = true
    })
  }

  read<T>(body: (reader: Reader) => Promise<T>): Promise<T> {
    return this.write(body)
  }

  write<T>(body: (writer: Writer) => Promise<T>): Promise<T> {
    return this.queue.run(async () => {
      if (!this.isOpen) throw closedStoreError()

      const transaction = new MemoryTransaction(this.tables)
      const result = await transaction.attempt(body)
      this.watchers.notify(transaction.changedTables())
      return result
    })
  }

  watch(tables: readonly string[], listener: () => void): () => void {
    return this.watchers.add(tables, listener)
  }

  close(): Promise<void> {
    return this.queue.run(async () => {
      this.isOpen = false
      this.watchers.clear()
    })
  }
}
