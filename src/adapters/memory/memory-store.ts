import { closedStoreError, lend, refuseNewerFormat } from '../../domain/storage/adapter-kit.js'
import { Queue } from '../../domain/storage/queue.js'
import { Watchers } from '../../domain/storage/watchers.js'
import type { Reader, Schema, Store, Writer } from '../../ports/index.js'
import { MemoryTable } from './memory-table.js'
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

      const tables = new Map(this.tables)
      for (const table of schema.tables) {
        tables.set(table.name, tables.get(table.name)?.reshaped(table) ?? new MemoryTable(table))
      }
      if (found < schema.version) await schema.migrate?.(new MemoryTransaction(tables), found)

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
      try {
        const result = await lend(transaction, body)
        const changed = [...transaction.touched.keys()].map((table) => table.schema.name)
        this.watchers.notify(new Set(changed))
        return result
      } catch (error) {
        transaction.rollBack()
        throw error
      }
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
