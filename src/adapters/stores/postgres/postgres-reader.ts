import { foldText, unique } from '../../../domain/core/index.js'
import type {
  Key,
  Query,
  Range,
  Reader,
  Row,
  Search,
  TableSchema,
  Value,
} from '../../../ports/index.js'
import { keySet } from '../kit/ranges.js'
import {
  boundConditions,
  columnNames,
  orderBy,
  type Parameters,
  quote,
  rangeConditions,
  searchConditions,
  where,
} from '../sql/clauses.js'
import { sparseConditions } from '../sql/sparse.js'
import { FOLDED, type Names, sortColumns } from './names.js'
import { PAIRS, pairsOf } from './pairs.js'
import { allowSorting } from './settings.js'
import type { Statements } from './statements.js'

class PostgresParameters implements Parameters {
  readonly values: unknown[] = []

  one(value: Key): string {
    return `$${this.values.push(value)}::${typeOf([value])}`
  }

  among(values: readonly Key[]): string {
    return values.length === 0 ? "= ANY('{}')" : `= ANY(${this.array(values)})`
  }

  array(values: readonly Key[]): string {
    return `$${this.values.push(values)}::${typeOf(values)}[]`
  }
}

export class PostgresReader implements Reader {
  constructor(
    protected readonly client: Statements,
    protected readonly names: Names,
  ) {}

  get(table: TableSchema, ids: readonly number[]): Promise<Row[]> {
    return this.find(table, { index: 'id', equal: [ids] })
  }

  async find(table: TableSchema, query: Query): Promise<Row[]> {
    const sets = (query.equal ?? []).map((keys) => unique(keySet(keys)))
    if (sets.some((keys) => keys.length === 0)) return []

    const parameters = new PostgresParameters()
    const columns = sortColumns(table, query.index)
    // A unique index holds no id, and needs none to break a tie.
    const sorted = table.indexes[query.index]?.unique ? columns.slice(0, -1) : columns
    const order = orderBy(sorted, query.descending)
    const tail = query.limit === undefined ? order : `${order} LIMIT ${parameters.one(query.limit)}`
    const isOneScan = sets.every(
      (keys, at) => keys.length === 1 || (at === 0 && query.limit === undefined),
    )
    if (isOneScan) {
      return this.select(table, `${this.from(table, query, parameters)} ${tail}`, parameters)
    }

    // Before version 17, `= ANY` either loses an index's order, or on a later column only filters
    // the rows. So each value gets a short scan of its own.
    const keys = sets.map((set, at) => `unnest(${parameters.array(set)}) AS "_k${at}"`)
    const conditions = [
      ...sets.map((_, at) => `${columns[at]} = "_k${at}"`),
      ...boundConditions(columns, query, parameters),
      ...sparseConditions(table, query),
    ]
    const each = `SELECT ${selectList(table)} FROM ${this.names.table(table)} ${where(conditions)} ${tail}`
    return this.select(
      table,
      `FROM ${keys.join(', ')}, LATERAL (${each}) AS "_found" ${tail}`,
      parameters,
    )
  }

  async total(
    table: TableSchema,
    range: Range,
    column?: string,
  ): Promise<{ count: number; sum: number }> {
    const parameters = new PostgresParameters()
    const sum = column ? `coalesce(sum(${quote(column)}), 0)` : '0'
    const [row] = await this.client.rows(
      `SELECT count(*), ${sum} ${this.from(table, range, parameters)}`,
      parameters.values,
    )
    return { count: Number(row?.[0]), sum: Number(row?.[1]) }
  }

  async search(table: TableSchema, search: Search): Promise<Row[]> {
    const parameters = new PostgresParameters()
    const name = this.names.table(table)
    const words = search.words.map(foldText)
    const pairs = pairsOf(words)
    const patterns = words.map((word) => `%${word.replace(/[\\%_]/g, '\\$&')}%`)
    const conditions = [
      ...searchConditions(search, { table: name, id: 'id' }, parameters),
      ...patterns.map((pattern) => `${FOLDED} LIKE ${parameters.one(pattern)}`),
      ...(pairs.length > 0 ? [`${PAIRS} @> ${parameters.array(pairs)}`] : []),
    ]
    const order = `${orderBy(['id'], search.descending)} LIMIT ${parameters.one(search.limit)}`

    // A text index gives a bitmap, in no order.
    const [, rows] = await Promise.all([
      this.client.tune(allowSorting('on')),
      this.select(table, `FROM ${name} ${where(conditions)} ${order}`, parameters),
      this.client.tune(allowSorting('off')),
    ])
    return rows
  }

  private from(table: TableSchema, range: Range, parameters: Parameters): string {
    const conditions = [
      ...rangeConditions(sortColumns(table, range.index), range, parameters),
      ...sparseConditions(table, range),
    ]
    return `FROM ${this.names.table(table)} ${where(conditions)}`
  }

  private async select(
    table: TableSchema,
    rest: string,
    { values }: PostgresParameters,
  ): Promise<Row[]> {
    const columns = columnNames(table)
    return (await this.client.rows(`SELECT ${selectList(table)} ${rest}`, values)).map((cells) => {
      const row: Record<string, Value> & { id: number } = { id: 0 }
      columns.forEach((column, at) => (row[column] = cells[at] ?? 0))
      return row
    })
  }
}

function selectList(table: TableSchema): string {
  return columnNames(table).map(quote).join(', ')
}

function typeOf(values: readonly Key[]): string {
  if (typeof values[0] === 'string') return 'text'
  if (typeof values[0] === 'boolean') return 'boolean'
  return values.every(Number.isSafeInteger) ? 'bigint' : 'double precision'
}
