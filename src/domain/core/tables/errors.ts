import { StoreError, type TableSchema } from '../../../ports/index.js'

export function closedStoreError(): StoreError {
  return new StoreError('unavailable', 'The store is closed. Open the workspace again.')
}

export function damagedRow(table: TableSchema, id: number, what: string): StoreError {
  return new StoreError(
    'unavailable',
    `The store is damaged: row ${id} of ${table.name} ${what}. Restore a backup: "pleach doctor" repairs only derived values.`,
  )
}
