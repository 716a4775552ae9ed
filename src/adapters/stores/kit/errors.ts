import { StoreError, type TableSchema } from '../../../ports/index.js'

export function refuseNewerFormat(where: string, found: number, known: number): void {
  if (found <= known) return
  throw new StoreError(
    'newer',
    `${where} has format version ${found}, and this pleach reads up to ${known}. Upgrade pleach.`,
  )
}

export function duplicateError(table: TableSchema, cause?: unknown): StoreError {
  return new StoreError('duplicate', `That already exists in ${table.name}.`, { cause })
}
