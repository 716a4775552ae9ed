import type { Fields, Row, TableSchema, Writer } from '../../../ports/index.js'
import { offers } from './offers.js'

export type TableWrite = { readonly table: TableSchema } & (
  | { readonly kind: 'insert'; readonly rows: readonly Fields[] }
  | { readonly kind: 'update'; readonly changes: readonly Row[] }
  | { readonly kind: 'delete'; readonly ids: readonly number[] }
)

/** Has to call `perform` once, and give back its ids: those of the rows that the write names. */
export type Interceptor = (write: TableWrite, perform: () => Promise<number[]>) => Promise<number[]>

/**
 * The same writer, with each of its writes passed through `around`. For new rows of a table that
 * it does not `follow`, `perform` may give no ids.
 */
export function intercept(
  tx: Writer,
  around: Interceptor,
  follows: (table: TableSchema) => boolean,
): Writer {
  const change = async (write: TableWrite, perform: () => Promise<void>): Promise<void> => {
    await around(write, () => perform().then(() => knownIds(write)))
  }
  const insertLater: Writer['insertLater'] = async (table, rows, onIds) => {
    await around({ kind: 'insert', table, rows }, async () => {
      const given = rows.flatMap(({ id }) => (typeof id === 'number' ? id : []))
      if (given.length === rows.length || !follows(table)) {
        await tx.insertLater?.(table, rows, onIds)
        return given
      }
      const ids = await tx.insert(table, rows)
      onIds?.(ids)
      return ids
    })
  }
  return {
    get: (table, ids) => tx.get(table, ids),
    find: (table, query) => tx.find(table, query),
    total: (table, range, column) => tx.total(table, range, column),
    search: (table, search) => tx.search(table, search),
    prefetch: offers(tx, 'prefetch') ? tx.prefetch?.bind(tx) : undefined,
    insertLater: offers(tx, 'insertLater') ? insertLater : undefined,
    reserveIds: (table, count) => tx.reserveIds(table, count),
    insert: (table, rows) => around({ kind: 'insert', table, rows }, () => tx.insert(table, rows)),
    update: (table, changes) =>
      change({ kind: 'update', table, changes }, () => tx.update(table, changes)),
    delete: (table, ids) => change({ kind: 'delete', table, ids }, () => tx.delete(table, ids)),
  }
}

/** The rows that a write names and that may be there before it. */
export function knownIds(write: TableWrite): number[] {
  if (write.kind === 'insert') return []
  return write.kind === 'update' ? write.changes.map(({ id }) => id) : [...write.ids]
}
