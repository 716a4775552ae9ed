import { StoreError } from '../../ports/index.js'
import type { ColumnType, Key, Range, TableSchema, Value } from '../../ports/index.js'

/** What a new column holds in the rows that were there before it. */
export const EMPTY_VALUES: Readonly<Record<ColumnType, Value>> = {
  integer: 0,
  real: 0,
  text: '',
  boolean: false,
  bytes: new Uint8Array(),
}

export const BOUNDS = ['gt', 'gte', 'lt', 'lte'] as const satisfies (keyof Range)[]

/** The columns by which an index sorts, `id` last. */
export function indexColumns(table: TableSchema, index: string): string[] {
  if (index === 'id') return ['id']

  const declared = table.indexes[index]
  if (!declared) throw new Error(`Table ${table.name} has no index ${index}`)
  return [...declared.columns, 'id']
}

export function keySet(value: Key | readonly Key[]): readonly Key[] {
  return typeof value === 'object' ? value : [value]
}

export function refuseNewerFormat(where: string, found: number, known: number): void {
  if (found <= known) return
  throw new StoreError(
    'newer',
    `${where} has format version ${found}, and this pleach reads up to ${known}. Upgrade pleach.`,
  )
}

export function closedStoreError(): StoreError {
  return new StoreError('unavailable', 'The store is closed. Open the workspace again.')
}

export function duplicateError(table: TableSchema, cause?: unknown): StoreError {
  return new StoreError('duplicate', `That already exists in ${table.name}.`, { cause })
}
