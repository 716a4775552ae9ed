import type { Key, Range, Reader, Row, TableSchema, Value } from 'pleach'
import { foldText } from 'pleach/domain'

/** A table's rows by id. A row is replaced and never changed, so copies of a table share rows. */
export type Rows = Map<number, Row>

/** Answers every query by a scan, where a real engine would use the table's indexes. */
export function readerOf(rowsOf: (table: TableSchema) => Rows): Reader {
  function inRange(table: TableSchema, { index, equal = [], gt, gte, lt, lte }: Range): Row[] {
    const columns = [...(table.indexes[index]?.columns ?? []), 'id']
    const keyOf = (row: Row) => columns.map((column) => row[column])
    const sets = equal.map((allowed) => new Set<Value | undefined>([allowed].flat()))
    const fits = (row: Row) => {
      const key = keyOf(row)
      const rest = key.slice(equal.length)
      return (
        sets.every((allowed, at) => allowed.has(key[at])) &&
        !(gt && order(rest, gt) <= 0) &&
        !(gte && order(rest, gte) < 0) &&
        !(lt && order(rest, lt) >= 0) &&
        !(lte && order(rest, lte) > 0)
      )
    }
    return [...rowsOf(table).values()].filter(fits).sort((a, b) => order(keyOf(a), keyOf(b)))
  }

  return {
    get: async (table, ids) => page(inRange(table, { index: 'id', equal: [ids] }), {}),
    find: async (table, query) => page(inRange(table, query), query),
    async total(table, range, column) {
      const rows = inRange(table, range)
      const sum = column ? rows.reduce((total, row) => total + Number(row[column]), 0) : 0
      return { count: rows.length, sum }
    },
    async search(table, search) {
      const { words, where = {}, after, descending } = search
      const keyset = after === undefined ? {} : { [descending ? 'lt' : 'gt']: [after] }
      const found = inRange(table, { index: 'id', ...keyset }).filter((row) => {
        const text = foldText(String(row[table.searchable ?? '']))
        return (
          words.every((word) => text.includes(foldText(word))) &&
          Object.entries(where).every(([column, allowed]) => isAmong(allowed, row[column]))
        )
      })
      return page(found, search)
    },
  }
}

/** Shares no bytes with the original, and turns -0 into 0. */
export function copyOf(row: Row): Row {
  const cells = Object.entries(row).map(([column, cell]) => [
    column,
    cell instanceof Uint8Array ? new Uint8Array(cell) : cell === 0 ? 0 : cell,
  ])
  return Object.fromEntries(cells)
}

function page(rows: Row[], { descending, limit }: { descending?: boolean; limit?: number }): Row[] {
  return (descending ? rows.reverse() : rows).slice(0, limit).map(copyOf)
}

function isAmong(allowed: readonly Key[], cell: Value | undefined): boolean {
  return allowed.some((value) => value === cell)
}

/** Over the length of `bound`. UTF-8 bytes sort by code point, as the port asks. */
function order(key: (Value | undefined)[], bound: readonly (Value | undefined)[]): number {
  const at = bound.findIndex((cell, column) => cell !== key[column])
  if (at < 0) return 0
  const [a, b] = [key[at], bound[at]]
  if (typeof a !== 'string' || typeof b !== 'string') return Number(a) - Number(b)
  return Buffer.from(a).compare(Buffer.from(b))
}
