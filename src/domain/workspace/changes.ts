import type { Writer } from '../../ports/index.js'
import { type Actor, type Command, hideSecrets } from '../core/index.js'

/**
 * A call that changed something, reported after its commit. Each of its secrets reads `[secret]`.
 */
export interface Change {
  readonly command: string
  readonly actor: Pick<Actor, 'id' | 'name' | 'kind'>
  /** As the caller sent them. */
  readonly arguments: unknown
  /** Missing where the call was then refused, as one that is parked for approval is. */
  readonly answer?: unknown
}

/** What a listener may know of a call. */
export function changeOf(
  command: Command,
  { id, name, kind }: Actor,
  call: Pick<Change, 'arguments' | 'answer'>,
): Change {
  return {
    command: command.name,
    actor: { id, name, kind },
    arguments: hideSecrets(command, call.arguments),
    ...('answer' in call && { answer: hideSecrets(command, call.answer) }),
  }
}

/** It must not throw. */
export type ChangeListener = (change: Change) => void

/** The same writer, which tells of each write that goes through it. */
export function observed(tx: Writer, onWrite: () => void): Writer {
  const write = <T>(result: T): T => {
    onWrite()
    return result
  }
  return {
    get: (table, ids) => tx.get(table, ids),
    find: (table, query) => tx.find(table, query),
    total: (table, range, column) => tx.total(table, range, column),
    search: (table, search) => tx.search(table, search),
    reserveIds: (table, count) => tx.reserveIds(table, count),
    insert: (table, rows) => write(tx.insert(table, rows)),
    update: (table, changes) => write(tx.update(table, changes)),
    delete: (table, ids) => write(tx.delete(table, ids)),
  }
}
