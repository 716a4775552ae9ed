import { foldText, present, storedValue, unique } from '../../../domain/core/index.js'
import type {
  Fields,
  Query,
  Range,
  Row,
  Search,
  TableSchema,
  Value,
  Writer,
} from '../../../ports/index.js'
import { duplicateError } from '../kit/errors.js'
import { lend } from '../kit/lend.js'
import { unknownTableError } from '../kit/missing-table.js'
import type { MemoryTable } from './memory-table.js'

/** What a table held before the transaction first touched each part of it. */
interface Undo {
  readonly lastId: number
  readonly rows: Map<number, Row | undefined>
}

/** Writes in place, and keeps what it needs to take them back. */
export class MemoryTransaction implements Writer {
  readonly touched = new Map<MemoryTable, Undo>()

  constructor(private readonly tables: ReadonlyMap<string, MemoryTable>) {}

  async get(schema: TableSchema, ids: readonly number[]): Promise<Row[]> {
    const table = this.table(schema)
    const sorted = unique(ids).sort((a, b) => a - b)
    return sorted.flatMap((id) => table.get(id) ?? []).map(copy)
  }

  async find(schema: TableSchema, query: Query): Promise<Row[]> {
    return take(this.table(schema).index(query.index).scan(query), query.limit, () => true)
  }

  async total(
    schema: TableSchema,
    range: Range,
    column?: string,
  ): Promise<{ count: number; sum: number }> {
    const total = { count: 0, sum: 0 }
    for (const row of this.table(schema).index(range.index).scan(range)) {
      total.count += 1
      if (column) total.sum += Number(row[column])
    }
    return total
  }

  async search(schema: TableSchema, search: Search): Promise<Row[]> {
    const table = this.table(schema)
    const { after, descending } = search
    const keyset = after === undefined ? {} : { [descending ? 'lt' : 'gt']: [after] }
    const words = search.words.map(foldText)
    const filters = Object.entries(search.where ?? {}).map(([column, values]) => {
      const allowed = new Set<Value | undefined>(values)
      return (row: Row) => allowed.has(row[column])
    })

    return take(
      table.index('id').scan({ ...keyset, descending }),
      search.limit,
      (row) =>
        filters.every((allows) => allows(row)) &&
        words.every((word) => table.foldedText(row).includes(word)),
    )
  }

  async reserveIds(schema: TableSchema, count: number): Promise<number[]> {
    const table = this.table(schema)
    this.undoOf(table)
    return Array.from({ length: count }, () => ++table.lastId)
  }

  async insert(schema: TableSchema, rows: readonly Fields[]): Promise<number[]> {
    const table = this.table(schema)
    const columns = Object.keys(schema.columns)
    return rows.map((fields) => {
      const id = typeof fields.id === 'number' ? fields.id : table.lastId + 1
      if (table.get(id)) throw duplicateError(schema)
      this.put(table, id, toStore(id, fields, columns))
      return id
    })
  }

  async update(schema: TableSchema, changes: readonly Row[]): Promise<void> {
    const table = this.table(schema)
    for (const change of changes) {
      const row = table.get(change.id)
      if (row) this.put(table, row.id, { ...row, ...toStore(row.id, change, Object.keys(change)) })
    }
  }

  async delete(schema: TableSchema, ids: readonly number[]): Promise<void> {
    const table = this.table(schema)
    for (const id of ids) if (table.get(id)) this.put(table, id, undefined)
  }

  /** Runs the body and then `commit`, and takes every write back if either fails. */
  async attempt<T>(body: (writer: Writer) => Promise<T>, commit?: () => void): Promise<T> {
    try {
      const result = await lend(this, body)
      commit?.()
      return result
    } catch (error) {
      this.rollBack()
      throw error
    }
  }

  changedTables(): Set<string> {
    return new Set(Array.from(this.touched.keys(), (table) => table.schema.name))
  }

  private rollBack(): void {
    for (const [table, undo] of this.touched) {
      for (const [id, row] of undo.rows) table.put(id, row)
      table.lastId = undo.lastId
    }
  }

  private put(table: MemoryTable, id: number, row: Row | undefined): void {
    if (row && table.clashesWith(row)) throw duplicateError(table.schema)

    const { rows } = this.undoOf(table)
    if (!rows.has(id)) rows.set(id, table.get(id))
    table.put(id, row)
  }

  private undoOf(table: MemoryTable): Undo {
    const undo = this.touched.get(table) ?? { lastId: table.lastId, rows: new Map() }
    this.touched.set(table, undo)
    return undo
  }

  private table(schema: TableSchema): MemoryTable {
    const table = this.tables.get(schema.name)
    if (!table) throw unknownTableError(schema)
    return table
  }
}

function take(rows: Iterable<Row>, limit = Infinity, wanted: (row: Row) => boolean): Row[] {
  const taken: Row[] = []
  for (const row of rows) {
    if (taken.length >= limit) break
    if (wanted(row)) taken.push(copy(row))
  }
  return taken
}

/** Refuses a missing value as an engine with real columns would. */
function toStore(id: number, fields: Fields, columns: readonly string[]): Row {
  const row: Record<string, Value> & { id: number } = { id }
  for (const column of columns) row[column] = storedValue(present(fields[column], column))
  return copy(row)
}

function copy(row: Row): Row {
  const copied: Record<string, Value> & { id: number } = { ...row }
  for (const column in copied) {
    const value = copied[column]
    if (typeof value === 'object') copied[column] = Uint8Array.from(value)
  }
  return copied
}
