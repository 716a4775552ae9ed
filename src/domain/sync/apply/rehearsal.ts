import { PleachError, type Writer } from '../../../ports/index.js'
import type { Scope, WriteScope } from '../../core/index.js'

/** A scope that reads the store and drops all writes, in which the tree's rules can be tried out. */
export function withoutWrites(scope: Scope): WriteScope {
  const { tx } = scope
  const dropping: Writer = {
    get: (table, ids) => tx.get(table, ids),
    find: (table, query) => tx.find(table, query),
    total: (table, range, column) => tx.total(table, range, column),
    search: (table, search) => tx.search(table, search),
    reserveIds: async () => [],
    insert: async () => [],
    update: async () => undefined,
    delete: async () => undefined,
  }
  return { ...scope, derive: undefined, tx: dropping, happened: [], rehearsal: true }
}

/** The words with which a rule refuses, if it does. */
export async function refusalOf(rule: () => Promise<unknown>): Promise<string | undefined> {
  try {
    await rule()
    return undefined
  } catch (error) {
    const isRefusal = error instanceof PleachError && ['conflict', 'forbidden'].includes(error.code)
    if (isRefusal) return error.message
    throw error
  }
}
