import { existsSync, mkdirSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Database } from 'better-sqlite3'
import { type Schema, StoreError } from '../../../ports/index.js'
import { CachedDatabase } from './cached-database.js'
import { openDatabase } from './driver.js'
import { foreignFileError, isEngineError, translate } from './errors.js'
import { inspect } from './layout.js'
import { logPath, placeWithoutLeftovers } from './side-files.js'

/** SQLite folds the log into the file at 1,000 pages (1 to 4 MB), so only a large write passes this. */
const KEPT_LOG_BYTES = 8 * 1024 * 1024

/** A commit writes a page of each table and index that it touches, most of them for one short row. */
const PAGE_BYTES = 1024

export function openFile(path: string, schema: Schema): Database {
  // The driver would trim the path and open another file, or for none a database that it discards.
  if (path === '' || path !== path.trim()) {
    throw new StoreError(
      'foreign',
      `The path of the store, "${path}", is empty or has a space at one end. Name another file.`,
    )
  }

  placeWithoutLeftovers(path)
  let size: number | undefined
  try {
    mkdirSync(dirname(path), { recursive: true })
    size = statSync(path, { throwIfNoEntry: false })?.size
  } catch (error) {
    throw translate(error, path)
  }

  // SQLite takes a file of one byte for an empty one, and would write over it.
  if (size === 1) throw foreignFileError(path, 'it is no SQLite database')
  if (size && existsSync(logPath(path))) refuseWithoutWriting(path, schema)
  return openDatabase(path, { timeout: 0 })
}

/** A connection that may write folds a log into the file when it closes, even after a refusal. */
function refuseWithoutWriting(path: string, schema: Schema): void {
  withReader(path, (reader) => {
    reader.transaction(() => inspect(new CachedDatabase(reader), schema, false))()
  })
}

/** Only the last connection folds the log and deletes it, and one that only reads never does. */
export function closeWithoutFolding(database: Database, path: string): void {
  withReader(path, (reader) => {
    try {
      // The first read takes the lock on the file, even if it then fails.
      reader.pragma('schema_version')
    } finally {
      database.close()
    }
  })
}

function withReader(path: string, use: (reader: Database) => void): void {
  const database = openDatabase(path, { readonly: true, timeout: 0 })
  try {
    use(database)
  } catch (error) {
    // What only a writer can repair, such as a hot journal, is left to the next connection.
    if (!isEngineError(error)) throw error
  } finally {
    database.close()
  }
}

export function makeDurable(database: Database): void {
  // It only counts for a new file, and only before its journal mode is written.
  database.pragma(`page_size = ${PAGE_BYTES}`)
  database.pragma('journal_mode = WAL')
  // Otherwise the log keeps the size of the largest write for as long as any process is open.
  database.pragma(`journal_size_limit = ${KEPT_LOG_BYTES}`)
  // With WAL the driver's default is NORMAL, under which a power cut can undo a commit.
  database.pragma('synchronous = FULL')
  database.pragma('fullfsync = ON')
}
