import { PleachError, StoreError, type TableSchema } from '../../../ports/index.js'
import { isRecord } from '../text/json.js'

export function closedStoreError(): StoreError {
  return new StoreError('unavailable', 'The store is closed. Open the workspace again.')
}

export function damagedRow(table: TableSchema, id: number, what: string): StoreError {
  return new StoreError(
    'unavailable',
    `The store is damaged: row ${id} of ${table.name} ${what}. Restore a backup: "pleach doctor" repairs only derived values.`,
  )
}

/** A host without types may pass one row, or ids. That would write nothing, and say nothing. */
export function checkRows(
  table: TableSchema,
  method: 'insert' | 'update' | 'delete',
  rows: unknown,
): void {
  const isRow = (row: unknown) => isRecord(row) && (method === 'insert' || row.id !== undefined)
  if (Array.isArray(rows) && rows.every(isRow)) return

  const shape = { insert: '[row]', update: '[{ id, ...changes }]', delete: '[{ id }]' }[method]
  throw new PleachError(
    'invalid',
    `${method} on the table ${table.name} takes a list of rows. Write ${method}(tx, ${shape}).`,
  )
}
