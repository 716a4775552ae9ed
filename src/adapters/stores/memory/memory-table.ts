import { EMPTY_VALUES, foldText, present } from '../../../domain/core/index.js'
import type { Row, TableSchema, Value } from '../../../ports/index.js'
import { duplicateError } from '../kit/errors.js'
import { indexColumns } from '../kit/ranges.js'
import { SortedIndex } from './sorted-index.js'

/** One table's rows and indexes. Stored rows are never changed, only replaced. */
export class MemoryTable {
  /** The highest id that the table has held or reserved. */
  lastId = 0
  private readonly rows = new Map<number, Row>()
  private readonly indexes = new Map<string, SortedIndex>()
  private readonly folded = new WeakMap<Row, string>()

  constructor(readonly schema: TableSchema) {
    for (const name of ['id', ...Object.keys(schema.indexes)]) {
      const unique = schema.indexes[name]?.unique ?? false
      this.indexes.set(name, new SortedIndex(indexColumns(schema, name), unique))
    }
  }

  get(id: number): Row | undefined {
    return this.rows.get(id)
  }

  index(name: string): SortedIndex {
    return present(this.indexes.get(name), `index ${name} of ${this.schema.name}`)
  }

  clashesWith(row: Row): boolean {
    return [...this.indexes.values()].some((index) => index.clashesWith(row))
  }

  /** Stores the row under the id, or with no row removes it. */
  put(id: number, row: Row | undefined): void {
    const before = this.rows.get(id)
    for (const index of this.indexes.values()) index.replace(before, row)
    if (row) this.rows.set(id, row)
    else this.rows.delete(id)
    this.lastId = Math.max(this.lastId, id)
  }

  foldedText(row: Row): string {
    let text = this.folded.get(row)
    if (text === undefined) {
      text = foldText(String(row[present(this.schema.searchable, 'searchable column')]))
      this.folded.set(row, text)
    }
    return text
  }

  /** The same rows under a schema that may have other columns and indexes. */
  reshaped(schema: TableSchema): MemoryTable {
    const table = new MemoryTable(schema)
    const columns = Object.entries(schema.columns)
    for (const [id, old] of this.rows) {
      const row: Record<string, Value> & { id: number } = { id }
      for (const [name, type] of columns) row[name] = old[name] ?? EMPTY_VALUES[type]
      if (table.clashesWith(row)) throw duplicateError(schema)
      table.put(id, row)
    }
    table.lastId = this.lastId
    return table
  }
}
