import { StoreError } from '../../ports/index.js'
import type { ColumnType, Key, Range, TableSchema, Value, Writer } from '../../ports/index.js'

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

/** Negative zero as zero, since not every engine can tell them apart. */
export function storedValue(value: Value): Value {
  return value === 0 ? 0 : value
}

/**
 * Runs a body with a writer that stops working when the body settles. Work that a body left
 * behind, as a failed `Promise.all` does, would otherwise land outside its transaction.
 */
export async function lend<T>(tx: Writer, body: (writer: Writer) => Promise<T>): Promise<T> {
  let hasEnded = false
  const during = <R>(call: () => Promise<R>): Promise<R> =>
    hasEnded
      ? Promise.reject(new Error('The transaction has ended. Await every call in its body.'))
      : call()

  try {
    return await body({
      get: (table, ids) => during(() => tx.get(table, ids)),
      find: (table, query) => during(() => tx.find(table, query)),
      total: (table, range, column) => during(() => tx.total(table, range, column)),
      search: (table, search) => during(() => tx.search(table, search)),
      reserveIds: (table, count) => during(() => tx.reserveIds(table, count)),
      insert: (table, rows) => during(() => tx.insert(table, rows)),
      update: (table, changes) => during(() => tx.update(table, changes)),
      delete: (table, ids) => during(() => tx.delete(table, ids)),
    })
  } finally {
    hasEnded = true
  }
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

export function damagedRow(table: TableSchema, id: number, what: string): StoreError {
  return new StoreError(
    'unavailable',
    `The store is damaged: row ${id} of ${table.name} ${what}. Restore a backup: "pleach doctor" mends only derived values.`,
  )
}
