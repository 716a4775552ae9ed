import type { Fields, Reader, Row, TableSchema } from '../../../ports/index.js'

const LONGEST_CHUNK = 2000

/** A row of a table without an index is text or bytes kept apart for their size. */
const LONGEST_BULKY_CHUNK = 500
const CHUNK_SIZE = 4 << 20

/** Every row in id order. Chunks start small and follow the size of the rows, to bound memory. */
export async function* scanTable(tx: Reader, table: TableSchema): AsyncGenerator<Row[]> {
  const longest = Object.keys(table.indexes).length === 0 ? LONGEST_BULKY_CHUNK : LONGEST_CHUNK
  for (let after = 0, limit = 8; ;) {
    const rows = await tx.find(table, { index: 'id', gt: [after], limit })
    const last = rows[limit - 1]
    const size = rows.reduce((sum, row) => sum + sizeOf(row), 1)
    if (rows.length > 0) yield rows
    if (!last) return

    after = last.id
    limit = Math.max(1, Math.min(longest, limit * 4, Math.floor((limit * CHUNK_SIZE) / size)))
  }
}

export function sizeOf(row: Fields): number {
  let size = 0
  for (const value of Object.values(row))
    size += typeof value === 'string' || typeof value === 'object' ? value.length : 8
  return size
}
