import type { Writer } from '../../../ports/index.js'

/**
 * Runs a body with a writer that stops working when the body settles. Work that a body left
 * behind, as a failed `Promise.all` does, would otherwise land outside its transaction.
 */
export async function lend<T>(
  tx: Writer,
  body: (writer: Writer) => Promise<T>,
  connection?: Writer['connection'],
): Promise<T> {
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
      ...(connection && { connection }),
    })
  } finally {
    hasEnded = true
  }
}
