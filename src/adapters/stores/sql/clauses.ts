import { present } from '../../../domain/core/index.js'
import type { Key, Range, Search, TableSchema } from '../../../ports/index.js'
import { BOUNDS, keySet } from '../kit/ranges.js'

/** Collects the values of one statement, and writes what stands for them in an engine's SQL. */
export interface Parameters {
  /** A placeholder for one value. */
  one(value: Key): string
  /** What follows a column to say that it is among the values, with one placeholder for all. */
  among(values: readonly Key[]): string
}

const OPERATORS = { gt: '>', gte: '>=', lt: '<', lte: '<=' } as const

export function quote(identifier: string): string {
  return `"${identifier.replaceAll('"', '""')}"`
}

export function columnNames(table: TableSchema): string[] {
  return ['id', ...Object.keys(table.columns)]
}

export function where(conditions: readonly string[]): string {
  return conditions.length === 0 ? '' : `WHERE ${conditions.join(' AND ')}`
}

/** `columns` are the expressions by which the range's index sorts. */
export function rangeConditions(
  columns: readonly string[],
  range: Range,
  values: Parameters,
): string[] {
  const equalities = (range.equal ?? []).map((keys, at) =>
    isOneOf(present(columns[at], `column ${at} of ${range.index}`), keySet(keys), values),
  )
  return [...equalities, ...boundConditions(columns, range, values)]
}

export function boundConditions(
  columns: readonly string[],
  range: Range,
  values: Parameters,
): string[] {
  const { equal = [] } = range
  const conditions: string[] = []
  for (const bound of BOUNDS) {
    const keys = range[bound]
    if (!keys) continue
    const bounded = columns.slice(equal.length, equal.length + keys.length)
    const placeholders = keys.map((key) => values.one(key))
    conditions.push(`(${bounded.join(', ')}) ${OPERATORS[bound]} (${placeholders.join(', ')})`)
  }
  return conditions
}

export function orderBy(columns: readonly string[], descending = false): string {
  return `ORDER BY ${columns.map((column) => (descending ? `${column} DESC` : column)).join(', ')}`
}

/** The filter and the keyset of a search in `table`. `id` is the expression that orders it. */
export function searchConditions(
  search: Search,
  { table, id }: { table: string; id: string },
  values: Parameters,
): string[] {
  const conditions = Object.entries(search.where ?? {}).map(([column, keys]) =>
    isOneOf(`${table}.${quote(column)}`, keys, values),
  )
  if (search.after !== undefined) {
    // A driver may bind a number as a float, by which a text index does not seek.
    const after = `CAST(${values.one(search.after)} AS BIGINT)`
    conditions.push(`${id} ${search.descending ? '<' : '>'} ${after}`)
  }
  return conditions
}

function isOneOf(column: string, keys: readonly Key[], values: Parameters): string {
  const [only] = keys
  if (only !== undefined && keys.length === 1) return `${column} = ${values.one(only)}`
  return `${column} ${values.among(keys)}`
}
