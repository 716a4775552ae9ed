import { sizeOf, storedValue } from '../../../domain/core/index.js'
import type { ColumnType, Fields, Row, TableSchema, Value } from '../../../ports/index.js'

const FITS: Readonly<Record<ColumnType, (value: Value) => boolean>> = {
  integer: Number.isSafeInteger,
  real: Number.isFinite,
  text: (value) => typeof value === 'string' && value.isWellFormed() && !value.includes('\0'),
  boolean: (value) => typeof value === 'boolean',
  bytes: (value) => value instanceof Uint8Array,
}

/** Whether the server will take these cells, and give them back as they are. */
export function fitsTable(table: TableSchema, cells: Fields): boolean {
  return Object.entries(cells).every(([column, value]) => {
    const type = column === 'id' ? 'integer' : table.columns[column]
    return type !== undefined && FITS[type](value)
  })
}

export function copyOf(row: Row): Row {
  return Object.assign(copyCells(row), { id: row.id })
}

export function copyCells(cells: Fields): Record<string, Value> {
  const copy: Record<string, Value> = {}
  for (const [column, value] of Object.entries(cells))
    copy[column] = typeof value === 'object' ? new Uint8Array(value) : storedValue(value)
  return copy
}

export function sizeOfAll(rows: readonly Fields[]): number {
  return rows.reduce((size, row) => size + sizeOf(row), 0)
}
