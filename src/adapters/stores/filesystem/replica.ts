import { parseJson, rowFromJson, rowToJson } from '../../../domain/core/index.js'
import { refuseNewerFormat, type Stamp } from '../kit/errors.js'
import { MemoryTable } from '../memory/memory-table.js'
import type { MemoryTransaction } from '../memory/memory-transaction.js'
import type { Folder } from './folder.js'
import {
  type Change,
  type Header,
  JOURNAL,
  type Layout,
  type Position,
  readJournal,
  refuseNewerHeader,
  requireHeader,
  type Transaction,
  transactionLines,
} from './journal.js'

const TABLES = 'tables'

/** A journal shorter than this, or than the table files, is not worth folding into them. */
const LEAST_CHECKPOINT_BYTES = 1 << 20

/** The folder's rows in memory, as of a position in its journal. It is used under the lock. */
export class Replica {
  tables = new Map<string, MemoryTable>()
  position: Position = { generation: 0, offset: 0 }
  /** The tables whose files are behind the journal. */
  private readonly behind = new Set<string>()
  private readonly fileSizes = new Map<string, number>()
  private hasRecords = false

  private constructor(
    private readonly folder: Folder,
    public stamp: Stamp,
  ) {}

  static create(folder: Folder, stamp: Stamp): Replica {
    const replica = new Replica(folder, stamp)
    replica.checkpoint()
    folder.syncFolder('..')
    return replica
  }

  /** A checkpoint that was cut short left some files newer than the header, which replay evens out. */
  static load(folder: Folder, known: Stamp): Replica {
    refuseNewerHeader(folder, known)
    const journal = readJournal(folder, 0)
    const header = requireHeader(folder, journal.header)
    const layout = journal.transactions.findLast((one) => one.layout)?.layout ?? header.layout
    refuseNewerFormat(folder.path, layout, known)

    const replica = new Replica(folder, layout)
    for (const table of layout.tables) replica.tables.set(table.name, new MemoryTable(table))
    for (const name of header.files) replica.loadFile(name)
    replica.apply({ changes: [], last_ids: header.last_ids })
    replica.replay(journal.transactions, { generation: header.pleach, offset: journal.offset })
    return replica
  }

  /** Reads what others have appended. False when the tables changed shape, which takes a `load`. */
  catchUp(): boolean {
    const { transactions, offset } = readJournal(this.folder, this.position.offset)
    if (transactions.some((transaction) => transaction.layout)) return false
    this.replay(transactions, { ...this.position, offset })
    return true
  }

  /** Makes durable what a transaction did in memory. With a layout, also the tables' new shape. */
  commit({ touched }: MemoryTransaction, layout?: Layout): void {
    if (touched.size === 0 && !layout) return

    function* changes(): Generator<Change> {
      for (const [table, { rows }] of touched) {
        for (const id of rows.keys()) {
          const row = table.get(id)
          yield { table: table.schema.name, id, row: row && rowToJson(table.schema, row) }
        }
      }
    }
    const lines = transactionLines({
      changes: changes(),
      last_ids: lastIdsOf(touched.keys()),
      layout,
    })
    // Whoever started this journal may have died before its name was durable.
    if (!this.hasRecords) this.folder.syncFolder('.')
    this.position = {
      ...this.position,
      offset: this.folder.writeFrom(JOURNAL, this.position.offset, lines),
    }
    this.hasRecords = true
    for (const table of touched.keys()) this.behind.add(table.schema.name)
  }

  needsCheckpoint(isClosing: boolean): boolean {
    const fileBytes = [...this.fileSizes.values()].reduce((sum, size) => sum + size, 0)
    return (
      this.hasRecords &&
      (isClosing || this.position.offset > Math.max(LEAST_CHECKPOINT_BYTES, fileBytes))
    )
  }

  /** Writes the table files anew, and then starts an empty journal. */
  checkpoint(): void {
    for (const name of this.behind) {
      this.folder.makeFolder(TABLES)
      this.fileSizes.set(name, this.folder.replace(fileOf(name), this.linesOf(name)))
    }

    const generation = this.position.generation + 1
    const header: Header = {
      pleach: generation,
      layout: layoutOf(this.stamp, this.tables),
      last_ids: lastIdsOf(this.tables.values()),
      files: [...this.fileSizes.keys()].sort(),
    }
    this.folder.syncFolder('.')
    this.position = { generation, offset: this.folder.replace(JOURNAL, [JSON.stringify(header)]) }
    this.behind.clear()
    this.hasRecords = false
  }

  /** Writes these rows as a store of their own, in place of any that is there. */
  copyTo(target: Folder): void {
    const clear = (): void => {
      // Without its journal, a copy that was cut short is never taken for a store.
      target.remove(JOURNAL)
      for (const file of target.list(TABLES)) target.remove(`${TABLES}/${file}`)
    }
    const copy = new Replica(target, this.stamp)
    copy.tables = this.tables
    for (const [name, table] of this.tables) if (table.lastId > 0) copy.behind.add(name)

    try {
      clear()
      target.makeFolder(TABLES)
      copy.checkpoint()
      target.syncFolder('..')
    } catch (error) {
      // On a full disk, what was begun would keep it full.
      clear()
      throw error
    }
  }

  private *linesOf(name: string): Generator<string> {
    const table = this.table(name)
    for (const row of table.index('id').scan({})) yield JSON.stringify(rowToJson(table.schema, row))
  }

  private loadFile(name: string): void {
    const table = this.table(name)
    if (!this.folder.peek(fileOf(name), 0)) throw this.folder.damaged(`${fileOf(name)} is missing`)

    let number = 0
    this.fileSizes.set(name, 0)
    this.folder.readLines(fileOf(name), 0, (line, end) => {
      number += 1
      if (line.trim() === '') return
      const row = rowFromJson(table.schema, parseJson(line))
      if (!row)
        throw this.folder.damaged(`line ${number} of ${fileOf(name)} is not a row of that table`)
      if (table.get(row.id))
        throw this.folder.damaged(`line ${number} of ${fileOf(name)} repeats the id ${row.id}`)
      table.put(row.id, row)
      this.fileSizes.set(name, end)
    })
  }

  private replay(transactions: readonly Transaction[], position: Position): void {
    for (const transaction of transactions) this.apply(transaction)
    this.hasRecords ||= transactions.length > 0
    this.position = position
  }

  private apply({ changes, last_ids }: Transaction): void {
    for (const change of changes) {
      const table = this.table(change.table)
      const row = change.row === undefined ? undefined : rowFromJson(table.schema, change.row)
      if (change.row !== undefined && !row)
        throw this.folder.damaged(`${JOURNAL} holds a wrong row of ${change.table}`)
      table.put(change.id, row)
      this.behind.add(change.table)
    }
    for (const [name, id] of Object.entries(last_ids))
      this.table(name).lastId = Math.max(this.table(name).lastId, id)
  }

  private table(name: string): MemoryTable {
    const table = this.tables.get(name)
    if (!table)
      throw this.folder.damaged(`${JOURNAL} names a table ${name} that it does not describe`)
    return table
  }
}

export function layoutOf(
  { version, revision }: Stamp,
  tables: ReadonlyMap<string, MemoryTable>,
): Layout {
  return { version, revision, tables: [...tables.values()].map((table) => table.schema) }
}

function lastIdsOf(tables: Iterable<MemoryTable>): Record<string, number> {
  return Object.fromEntries(Array.from(tables, (table) => [table.schema.name, table.lastId]))
}

function fileOf(table: string): string {
  return `${TABLES}/${table}.jsonl`
}
