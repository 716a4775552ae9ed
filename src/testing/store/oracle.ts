import { Buffer } from 'node:buffer'
import type { Key, Query, Row, TableSchema, Value } from '../../ports/index.js'

/** What `find` has to answer, by a filter and a sort that share no code with any adapter. */
export function expectedRows(table: TableSchema, rows: readonly Row[], query: Query): Row[] {
  const columns = [...(table.indexes[query.index]?.columns ?? []), 'id']
  const keyOf = (row: Row) => columns.map((column) => row[column])
  const { equal = [], gt, gte, lt, lte } = query

  const found = rows.filter((row) => {
    const key = keyOf(row)
    const against = (bound: readonly Key[]) => compare(key.slice(equal.length), bound)
    return (
      equal.every((allowed, at) => [allowed].flat().some((value) => value === key[at])) &&
      (!gt || against(gt) > 0) &&
      (!gte || against(gte) >= 0) &&
      (!lt || against(lt) < 0) &&
      (!lte || against(lte) <= 0)
    )
  })
  found.sort((a, b) => compare(keyOf(a), keyOf(b)))
  return (query.descending ? found.reverse() : found).slice(0, query.limit)
}

type Cells = readonly (Value | undefined)[]

/** Over as many cells as `b` has. */
function compare(a: Cells, b: Cells): number {
  for (const [at, right] of b.entries()) {
    const left = a[at]
    if (left === right) continue
    return typeof left === 'string' && typeof right === 'string'
      ? Buffer.compare(Buffer.from(left), Buffer.from(right))
      : Number(left) - Number(right)
  }
  return 0
}
