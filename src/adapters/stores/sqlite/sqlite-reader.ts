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
import { FOLD_FUNCTION, indexSql, tableSql, textIndexSql } from './names.js'
import { gramQuery } from './text-index.js'

/** A bare `LIMIT ?` makes SQLite plan the statement anew each time that it is bound. */
const LIMIT = 'LIMIT CAST(? AS INTEGER)'

export class SqliteReader implements Reader {
  constructor(protected readonly db: CachedDatabase) {}

  async get(table: TableSchema, ids: readonly number[]): Promise<Row[]> {
    if (ids.length !== 1) return this.find(table, { index: 'id', equal: [ids] })

    const { selectOne, toRow } = shapeOf(table)
    return this.db.rows(selectOne, ids).map(toRow)
  }

  async find(table: TableSchema, query: Query): Promise<Row[]> {
    const parameters = new SqliteParameters()
    const { select, toRow, finds } = shapeOf(table)
    const columns = indexColumns(table, query.index).map(quote)
    const conditions = rangeConditions(columns, query, parameters)

    const key = `${query.index} ${query.descending} ${conditions.join()}`
    let sql = finds.get(key)
    if (sql === undefined) {
      const order = orderBy(columns, query.descending)
      sql = `${select} ${fromIndex(table, query.index)} ${where(conditions)} ${order} ${LIMIT}`
      finds.set(key, sql)
    }
    return this.db.rows(sql, [...parameters.values, query.limit ?? -1]).map(toRow)
  }

  async total(
    table: TableSchema,
    range: Range,
    column?: string,
  ): Promise<{ count: number; sum: number }> {
    const parameters = new SqliteParameters()
    const sum = column ? `total(${quote(column)})` : '0'
    const columns = indexColumns(table, range.index).map(quote)
    const conditions = rangeConditions(columns, range, parameters)
    const sql = `SELECT count(*), ${sum} ${fromIndex(table, range.index)} ${where(conditions)}`
    const [row] = this.db.rows(sql, parameters.values)
    return { count: Number(row?.[0]), sum: Number(row?.[1]) }
  }

  async search(table: TableSchema, search: Search): Promise<Row[]> {
    const parameters = new SqliteParameters()
    const words = search.words.map(foldText)
    const text = `${FOLD_FUNCTION}(${tableSql(table)}.${quote(present(table.searchable, 'searchable column'))})`
    const match = gramQuery(search.words)
    const grams = textIndexSql(table)

    const id = match ? `${grams}.rowid` : 'id'
    const from = match ? `${grams} CROSS JOIN ${tableSql(table)} ON id = ${id}` : tableSql(table)
    const conditions = [
      ...(match ? [`${grams} MATCH ${parameters.one(match)}`] : []),
      ...searchConditions(search, { table: tableSql(table), id }, parameters),
      ...words.map((word) => `instr(${text}, ${parameters.one(word)})`),
    ]
    const { select, toRow } = shapeOf(table)
    const sql = `${select} FROM ${from} ${where(conditions)} ${orderBy([id], search.descending)} ${LIMIT}`
    return this.db.rows(sql, [...parameters.values, search.limit ?? -1]).map(toRow)
  }
}

function fromIndex(table: TableSchema, index: string): string {
  return `FROM ${tableSql(table)} ${index === 'id' ? 'NOT INDEXED' : `INDEXED BY ${indexSql(table, index)}`}`
}

/** Kept for each table, since putting a statement's text together costs as much as running it. */
interface Shape {
  readonly select: string
  readonly selectOne: string
  /** By index, direction and conditions. */
  readonly finds: Map<string, string>
  readonly toRow: (cells: SqliteValue[]) => Row
}

const shapes = new WeakMap<TableSchema, Shape>()

function shapeOf(table: TableSchema): Shape {
  const known = shapes.get(table)
  if (known) return known

  const names = columnNames(table)
  const isBoolean = names.map((name) => table.columns[name] === 'boolean')
  const blank = { ...Object.fromEntries(names.map((name) => [name, 0])), id: 0 }
  const select = `SELECT ${names.map((name) => `${tableSql(table)}.${quote(name)}`).join(', ')}`
  const shape: Shape = {
    select,
    selectOne: `${select} FROM ${tableSql(table)} WHERE id = ?`,
    finds: new Map(),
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
