import { foldText, present } from '../../../domain/core/index.js'
import type { Query, Range, Reader, Row, Search, TableSchema, Value } from '../../../ports/index.js'
import { indexColumns } from '../kit/ranges.js'
import {
  columnNames,
  orderBy,
  quote,
  rangeConditions,
  searchConditions,
  where,
} from '../sql/clauses.js'
import { type CachedDatabase, SqliteParameters, type SqliteValue } from './cached-database.js'
import { FOLD_FUNCTION, indexSql, tableSql, trigramsSql } from './names.js'
import { trigramQuery } from './trigram-index.js'

export class SqliteReader implements Reader {
  constructor(protected readonly db: CachedDatabase) {}

  get(table: TableSchema, ids: readonly number[]): Promise<Row[]> {
    return this.find(table, { index: 'id', equal: [ids] })
  }

  async find(table: TableSchema, query: Query): Promise<Row[]> {
    const parameters = new SqliteParameters()
    const order = orderBy(indexColumns(table, query.index).map(quote), query.descending)
    const rest = `${fromRange(table, query, parameters)} ${order}`
    return this.select(table, rest, parameters, query.limit)
  }

  async total(
    table: TableSchema,
    range: Range,
    column?: string,
  ): Promise<{ count: number; sum: number }> {
    const parameters = new SqliteParameters()
    const sum = column ? `total(${quote(column)})` : '0'
    const sql = `SELECT count(*), ${sum} ${fromRange(table, range, parameters)}`
    const [row] = this.db.rows(sql, parameters.values)
    return { count: Number(row?.[0]), sum: Number(row?.[1]) }
  }

  async search(table: TableSchema, search: Search): Promise<Row[]> {
    const parameters = new SqliteParameters()
    const words = search.words.map(foldText)
    const text = `${FOLD_FUNCTION}(${tableSql(table)}.${quote(present(table.searchable, 'searchable column'))})`
    const match = trigramQuery(words)
    const trigrams = trigramsSql(table)

    const id = match ? `${trigrams}.rowid` : 'id'
    const from = match ? `${trigrams} CROSS JOIN ${tableSql(table)} ON id = ${id}` : tableSql(table)
    const conditions = [
      ...(match ? [`${trigrams} MATCH ${parameters.one(match)}`] : []),
      ...searchConditions(search, { table: tableSql(table), id }, parameters),
      ...words.map((word) => `instr(${text}, ${parameters.one(word)})`),
    ]
    const rest = `FROM ${from} ${where(conditions)} ${orderBy([id], search.descending)}`
    return this.select(table, rest, parameters, search.limit)
  }

  private select(
    table: TableSchema,
    rest: string,
    { values }: SqliteParameters,
    limit = -1,
  ): Row[] {
    const shape = shapeOf(table)
    // A bare `LIMIT ?` makes SQLite plan the statement anew each time that it is bound.
    const sql = `${shape.select} ${rest} LIMIT CAST(? AS INTEGER)`
    return this.db.rows(sql, [...values, limit]).map(shape.toRow)
  }
}

function fromRange(table: TableSchema, range: Range, parameters: SqliteParameters): string {
  const index = range.index === 'id' ? 'NOT INDEXED' : `INDEXED BY ${indexSql(table, range.index)}`
  return `FROM ${tableSql(table)} ${index} ${where(rangeConditions(indexColumns(table, range.index).map(quote), range, parameters))}`
}

interface Shape {
  readonly select: string
  readonly toRow: (cells: SqliteValue[]) => Row
}

const shapes = new WeakMap<TableSchema, Shape>()

function shapeOf(table: TableSchema): Shape {
  const known = shapes.get(table)
  if (known) return known

  const names = columnNames(table)
  const isBoolean = names.map((name) => table.columns[name] === 'boolean')
  const blank = { ...Object.fromEntries(names.map((name) => [name, 0])), id: 0 }
  const shape: Shape = {
    select: `SELECT ${names.map((name) => `${tableSql(table)}.${quote(name)}`).join(', ')}`,
    toRow(cells) {
      const row: Record<string, Value> & { id: number } = { ...blank }
      for (let at = 0; at < names.length; at++) {
        const cell = cells[at] ?? 0
        row[names[at] ?? ''] = isBoolean[at] ? cell !== 0 : plain(cell)
      }
      return row
    },
  }
  shapes.set(table, shape)
  return shape
}

/** The driver's `Buffer` as the plain bytes that the port speaks of. */
function plain(cell: SqliteValue): Value {
  return typeof cell === 'object' ? new Uint8Array(cell.buffer, cell.byteOffset, cell.length) : cell
}
