import { closedStoreError } from '../../../domain/core/index.js'
import type { Reader, Schema, Store, Writer } from '../../../ports/index.js'
import { refuseNewerFormat, type Stamp } from '../kit/errors.js'
import { Queue } from '../kit/queue.js'
import { planUpgrade } from '../kit/upgrade.js'
import { Watchers } from '../kit/watchers.js'
import type { MemoryTable } from './memory-table.js'
import { MemoryTransaction } from './memory-transaction.js'
import { reshapeTables } from './reshape.js'

/** Keeps a workspace in this object. After `close`, `open` brings the same rows back. */
export class MemoryStore implements Store {
  private tables = new Map<string, MemoryTable>()
  private stamp: Stamp | undefined
  private isOpen = false
  private readonly queue = new Queue()
  private readonly watchers = new Watchers()

  open(schema: Schema): Promise<void> {
    return this.queue.run(async () => {
      if (this.stamp) refuseNewerFormat('This store', this.stamp, schema)

      const reader = new MemoryTransaction(this.tables)
      const upgrade = await planUpgrade(schema, reader, this.stamp?.version)
      this.tables = (await reshapeTables(this.tables, schema, upgrade)).tables
      this.stamp = schema
      this.isOpen = true
      upgrade?.onCommitted?.()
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
