import { StoreError, type TableSchema } from '../../../ports/index.js'
import type { Lending } from '../kit/lend.js'
import { isAmong, TABLES_GONE, unknownTableError } from '../kit/missing-table.js'

const BUSY = /^SQLITE_(BUSY|LOCKED|PROTOCOL)/

/** What went wrong and what to do, by the start of SQLite's or the system's error code. */
const CAUSES: readonly (readonly [RegExp, string])[] = [
  [BUSY, 'another process has been writing for too long. Try again'],
  [/^(SQLITE_FULL|ENOSPC|EDQUOT)/, 'the disk is full. Free some space and try again'],
  [/^(SQLITE_(READONLY|PERM)|EACCES|EPERM|EROFS)/, 'it may not be written. Check its permissions'],
  [
    /^(SQLITE_CANTOPEN|ENOTDIR|EEXIST|ENOENT|ENAMETOOLONG|ELOOP)/,
    'it cannot be opened. Check the path',
  ],
  [/^SQLITE_CORRUPT/, 'the file is damaged. Bring back a copy of it'],
  [/^SQLITE_IOERR/, 'the disk refused a read or a write. Check the disk and its free space'],
]

function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : ''
}

/** As opposed to an error of a transaction's body, which may have a system code too. */
export function isEngineError(error: unknown): boolean {
  return codeOf(error).startsWith('SQLITE_')
}

export function isBusy(error: unknown): boolean {
  return BUSY.test(codeOf(error))
}

export function isStaleSnapshot(error: unknown): boolean {
  return codeOf(error) === 'SQLITE_BUSY_SNAPSHOT'
}

export function isDuplicate(error: unknown): boolean {
  return /^SQLITE_CONSTRAINT_(UNIQUE|PRIMARYKEY|ROWID)/.test(codeOf(error))
}

/** Tells a table that the store was opened without from one of `tables` that is gone. */
export function explainMissing(tables: readonly TableSchema[]): Lending['explain'] {
  return (error, table) => {
    // SQLite has no code for it. A host's trigger may miss a table of the host's.
    if (!isEngineError(error) || !/no such table: (main\.)?pleach_/.test(String(error)))
      return error
    return isAmong(tables, table)
      ? new StoreError('unavailable', `The store cannot be used: ${TABLES_GONE}.`, { cause: error })
      : unknownTableError(table, error)
  }
}

export function foreignFileError(path: string, what: string): StoreError {
  return new StoreError(
    'foreign',
    `${path} is not a pleach store: ${what}. It was left as it is. Name another file as the store.`,
  )
}

export function lostFileError(path: string): StoreError {
  return new StoreError(
    'unavailable',
    `The store cannot be used: ${path} was deleted, moved or replaced while it was open. ` +
      'Stop every process that uses it. Then put it back, or move its -wal and -shm files away and restore a backup.',
  )
}

export function hostTransactionError(): StoreError {
  return new StoreError(
    'unavailable',
    "The database is in a transaction of the host's. Commit or roll back that first, or join it with workspace.transaction(body, { within: database }).",
  )
}

export function causeOf(error: unknown): string | undefined {
  return CAUSES.find(([pattern]) => pattern.test(codeOf(error)))?.[1]
}

/** A fault of the engine or the disk as a `StoreError`; any other error as it is. */
export function translate(error: unknown, path: string): unknown {
  if (codeOf(error) === 'SQLITE_NOTADB') return foreignFileError(path, 'it is no SQLite database')

  const cause = causeOf(error)
  if (!cause) return error
  return new StoreError('unavailable', `The store ${path} cannot be used: ${cause}.`, {
    cause: error,
  })
}
