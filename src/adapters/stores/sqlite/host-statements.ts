import type { Database } from 'better-sqlite3'
import { isRecord } from '../../../domain/core/index.js'
import { StoreError } from '../../../ports/index.js'
import { endedByHost, type HasConnection, noConnection, notBegun } from '../kit/connection.js'
import type { Outcome } from '../kit/outcomes.js'
import type { CachedDatabase } from './cached-database.js'
import { isStaleSnapshot } from './errors.js'
import { META_TABLE } from './names.js'

const SAVEPOINT = 'SAVEPOINT pleach_joined'

/** A row in it is kept or undone with the host's transaction, and no other connection sees it. */
const MARKS = 'temp.pleach__joined'
const CREATE_MARKS = `CREATE TABLE IF NOT EXISTS ${MARKS} (id INTEGER PRIMARY KEY)`
let lastMark = 0

/** The database of a transaction, for the host's own SQL. Use it only until the transaction ends. */
export function sqliteDatabase(tx: HasConnection): Database {
  const connection = tx.connection?.()
  if (!isDatabase(connection)) throw noConnection('sqliteDatabase', 'SQLite')
  return connection
}

function isDatabase(value: unknown): value is Database {
  return isRecord(value) && typeof value.pragma === 'function'
}

/** Runs the body in a savepoint of the host's transaction. Gives a way to learn how that ends. */
export async function inHostsTransaction<T>(
  db: CachedDatabase,
  body: () => Promise<T>,
): Promise<{ value: T; outcome: () => Outcome }> {
  if (!db.database.inTransaction) throw notBegun()

  const mark = ++lastMark
  takeWriteLock(db)
  db.run(SAVEPOINT)
  try {
    db.database.exec(`${CREATE_MARKS}; INSERT INTO ${MARKS} VALUES (${mark})`)
    const value = await body()
    if (!db.tryToRun(`RELEASE ${SAVEPOINT}`)) throw endedByHost()
    return { value, outcome: () => outcomeOf(db, mark) }
  } catch (error) {
    if (db.tryToRun(`ROLLBACK TO ${SAVEPOINT}`)) db.run(`RELEASE ${SAVEPOINT}`)
    throw error
  }
}

/** The host may have begun without it. */
function takeWriteLock(db: CachedDatabase): void {
  try {
    db.run(`DELETE FROM ${META_TABLE} WHERE 0`)
  } catch (cause) {
    if (!isStaleSnapshot(cause)) throw cause
    throw new StoreError(
      'unavailable',
      'Another process has written since your transaction first read. Roll it back and run it again, with BEGIN IMMEDIATE.',
      { cause },
    )
  }
}

function outcomeOf(db: CachedDatabase, mark: number): Outcome {
  if (db.database.inTransaction) return 'open'

  db.database.exec(CREATE_MARKS)
  return db.run(`DELETE FROM ${MARKS} WHERE id = ?`, [mark]).changes > 0 ? 'committed' : 'undone'
}
