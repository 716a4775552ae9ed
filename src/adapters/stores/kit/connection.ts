import { PleachError } from '../../../ports/index.js'

/** The `tx` of `workspace.transaction`, or the `scope` of a write. */
export interface HasConnection {
  readonly connection?: () => unknown
}

export function noConnection(accessor: string, store: string): PleachError {
  return new PleachError(
    'invalid',
    `${accessor} takes the tx of workspace.transaction or the scope of a write, on a ${store} store. This is a read, or another store.`,
  )
}

export function endedByHost(): PleachError {
  return new PleachError(
    'invalid',
    'A statement of your own ended the transaction, or undid a call in it. Nothing more was written. ' +
      'Leave COMMIT and ROLLBACK out of the body: return to commit, and throw to roll back.',
  )
}

export function notBegun(): PleachError {
  return new PleachError(
    'invalid',
    'No transaction is open on the connection in within. Begin one on it first, or leave within out.',
  )
}
