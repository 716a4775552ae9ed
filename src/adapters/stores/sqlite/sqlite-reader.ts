import { foldText, present } from '../../../domain/core/index.js'
import type { Query, Range, Reader, Row, Search, TableSchema } from '../../../ports/index.js'
import { orderBy, quote, rangeConditions, searchConditions, where } from '../sql/clauses.js'
import { sparseCondition, sparseConditions } from '../sql/sparse.js'
import { type CachedDatabase, SqliteParameters } from './cached-database.js'
import { FOLD_FUNCTION, indexSql, tableSql } from './names.js'
import { shapeOf } from './table-shape.js'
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
    const { select, toRow, columnsOf, statement } = shapeOf(table)
    const columns = columnsOf(query.index)
    const conditions = rangeConditions(columns, query, parameters)
    const sparse = sparseConditions(table, query)

    const sql = statement(
      `${query.index} ${query.descending} ${sparse.length} ${conditions.join()}`,
      () =>
        `${select} ${fromRange(table, query, conditions)} ${orderBy(columns, query.descending)} ${LIMIT}`,
    )
    return this.db.rows(sql, [...parameters.values, query.limit ?? -1]).map(toRow)
  }

  async total(
    table: TableSchema,
    range: Range,
    column?: string,
  ): Promise<{ count: number; sum: number }> {
    const parameters = new SqliteParameters()
    const sum = column ? `total(${quote(column)})` : '0'
    const conditions = rangeConditions(shapeOf(table).columnsOf(range.index), range, parameters)
    const sql = `SELECT count(*), ${sum} ${fromRange(table, range, conditions)}`
    const [row] = this.db.rows(sql, parameters.values)
    return { count: Number(row?.[0]), sum: Number(row?.[1]) }
  }

  async search(table: TableSchema, search: Search): Promise<Row[]> {
    const parameters = new SqliteParameters()
    const { name, grams, select, toRow, statement } = shapeOf(table)
    const match = gramQuery(search.words)
    const id = match ? `${grams}.rowid` : 'id'
    const filter = searchConditions(search, { table: name, id }, parameters)
    const words = search.words.map(foldText)

    const sql = statement(`${id} ${search.descending} ${words.length} ${filter.join()}`, () => {
      const text = `${FOLD_FUNCTION}(${name}.${quote(present(table.searchable, 'searchable column'))})`
      const from = match ? `${grams} CROSS JOIN ${name} ON id = ${id}` : name
      const holds = words.map(() => `instr(${text}, ?)`)
      const conditions = [...(match ? [`${grams} MATCH ?`] : []), ...filter, ...holds]
      return `${select} FROM ${from} ${where(conditions)} ${orderBy([id], search.descending)} ${LIMIT}`
    })
    const values = [...(match ? [match] : []), ...parameters.values, ...words, search.limit ?? -1]
    return this.db.rows(sql, values).map(toRow)
  }
}

/** A range that a sparse index does not hold all of is scanned for. */
function fromRange(table: TableSchema, range: Range, conditions: readonly string[]): string {
  const { index } = range
  const sparse = sparseConditions(table, range)
  const isScan = index === 'id' || (sparse.length === 0 && sparseCondition(table, index))
  const by = isScan ? 'NOT INDEXED' : `INDEXED BY ${indexSql(table, index)}`
  return `FROM ${tableSql(table)} ${by} ${where([...conditions, ...sparse])}`
}
