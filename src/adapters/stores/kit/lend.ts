import type { TableSchema, Writer } from '../../../ports/index.js'

/** What a call on this table rejects with, in place of the engine's error. */
export type Explain = (error: unknown, table: TableSchema) => unknown

export interface Lending {
  readonly connection?: Writer['connection']
  readonly explain?: Explain
  /** Asked after each call, whose answer waits for what this gives. */
  readonly pause?: () => Promise<void> | undefined
}

/**
 * Runs a body with a writer that stops working when the body settles. Work that a body left
 * behind, as a failed `Promise.all` does, would otherwise land outside its transaction.
 */
export async function lend<T>(
  tx: Writer,
  body: (writer: Writer) => Promise<T>,
  { connection, explain, pause }: Lending = {},
): Promise<T> {
  let hasEnded = false
  const explained = <R>(table: TableSchema, result: Promise<R>): Promise<R> =>
    explain ? result.catch((error: unknown) => Promise.reject(explain(error, table))) : result
  const paced = <R>(result: Promise<R>): Promise<R> => {
    const paused = pause?.()
    return paused ? result.finally(() => paused) : result
  }
  const during = <R>(table: TableSchema, call: () => Promise<R>): Promise<R> =>
    hasEnded
      ? Promise.reject(new Error('The transaction has ended. Await every call in its body.'))
      : paced(explained(table, call()))

  const find: Writer['find'] = (table, query) => during(table, () => tx.find(table, query))
  const insert: Writer['insert'] = (table, rows) => during(table, () => tx.insert(table, rows))

  // A store that wraps ours may copy this writer and replace `find` or `insert`, without knowing
  // of these two. They must not lead past its replacements.
  const prefetch: Writer['prefetch'] = function (this: Writer | undefined, table, query) {
    if (!hasEnded && (!this || this.find === find)) tx.prefetch?.(table, query)
  }
  const insertLater: Writer['insertLater'] = async function (
    this: Writer | undefined,
    table,
    rows,
    onIds,
  ) {
    if (!this || this.insert === insert)
      return during(table, async () => tx.insertLater?.(table, rows, onIds))

    const ids = await this.insert(table, rows)
    onIds?.(ids)
  }

  try {
    return await body({
      get: (table, ids) => during(table, () => tx.get(table, ids)),
      find,
      total: (table, range, column) => during(table, () => tx.total(table, range, column)),
      search: (table, search) => during(table, () => tx.search(table, search)),
      reserveIds: (table, count) => during(table, () => tx.reserveIds(table, count)),
      insert,
      update: (table, changes) => during(table, () => tx.update(table, changes)),
      delete: (table, ids) => during(table, () => tx.delete(table, ids)),
      prefetch: tx.prefetch && prefetch,
      insertLater: tx.insertLater && insertLater,
      ...(connection && { connection }),
    })
  } finally {
    hasEnded = true
  }
}
