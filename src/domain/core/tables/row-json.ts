import type { ColumnType, Row, TableSchema, Value } from '../../../ports/index.js'
import { fromBase64, toBase64 } from '../text/base64.js'
import { isRecord } from '../text/json.js'
import { EMPTY_VALUES, storedValue } from './values.js'

/** A row as JSON can hold it: in the order of the columns, with bytes in base64. */
export function rowToJson(table: TableSchema, row: Row): Record<string, unknown> {
  const json: Record<string, unknown> = { id: row.id }
  for (const column in table.columns) {
    const value = row[column]
    json[column] = typeof value === 'object' ? toBase64(value) : value
  }
  return json
}

/** A missing column is empty, as one added since is. `undefined` when anything is of a wrong type. */
export function rowFromJson(table: TableSchema, json: unknown): Row | undefined {
  if (
    !isRecord(json) ||
    typeof json.id !== 'number' ||
    !Number.isSafeInteger(json.id) ||
    json.id < 1
  )
    return undefined

  const row: Record<string, Value> & { id: number } = { id: json.id }
  for (const [column, type] of Object.entries(table.columns)) {
    const value = json[column] === undefined ? EMPTY_VALUES[type] : valueOf(type, json[column])
    if (value === undefined) return undefined
    row[column] = storedValue(value)
  }
  return row
}

function valueOf(type: ColumnType, value: unknown): Value | undefined {
  switch (type) {
    case 'integer':
      return typeof value === 'number' && Number.isSafeInteger(value) ? value : undefined
    case 'real':
      return typeof value === 'number' && Number.isFinite(value) ? value : undefined
    case 'boolean':
      return typeof value === 'boolean' ? value : undefined
    case 'text':
      return typeof value === 'string' && value.isWellFormed() && !value.includes('\0')
        ? value
        : undefined
    case 'bytes':
      return typeof value === 'string' ? fromBase64(value) : undefined
  }
}
