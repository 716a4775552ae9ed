import type { Range, TableSchema } from '../../../ports/index.js'
import { keySet } from '../kit/ranges.js'
import { quote } from './clauses.js'

/**
 * Which rows a sparse index holds. Each of the others would cost its insert a page. And Postgres
 * tracks reads by index page, so a look-up that finds nothing would conflict with each insert.
 * The sum keeps its planner from choosing this index for a query that names another.
 */
export function sparseCondition(table: TableSchema, index: string): string | undefined {
  const { sparse, unique, columns: [first] = [] } = table.indexes[index] ?? {}
  if (!sparse || unique || !first || table.columns[first] !== 'integer') return undefined
  return `(${quote(first)} + 0) <> 0`
}

/** What lets a query use its sparse index, if that holds all of the range. Otherwise it scans. */
export function sparseConditions(table: TableSchema, { index, equal }: Range): string[] {
  const condition = sparseCondition(table, index)
  return condition && !keySet(equal?.[0] ?? 0).includes(0) ? [condition] : []
}
