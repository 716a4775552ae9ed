import { type BigIntStats, copyFileSync, renameSync, rmSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Database } from 'better-sqlite3'
import { closeWithoutFolding } from './database-file.js'
import { isEngineError, translate } from './errors.js'
import { followLinks } from './side-files.js'

type Found = BigIntStats | undefined

/**
 * The files that a connection has open. SQLite goes on writing to one that was deleted or
 * replaced, where nobody will find it again.
 */
export class HeldFiles {
  readonly path: string
  private readonly realPath: string
  /** As it was last seen in its place. */
  private file: Found
  private sides: { readonly log: Found; readonly index: Found } | undefined

  constructor(private readonly database: Database) {
    this.path = resolve(database.name)
    this.realPath = followLinks(this.path)
    this.file = look(this.path)
  }

  /** Once the connection has read in WAL mode, the log and its index stay until it closes. */
  includeLog(): void {
    this.sides = { log: this.lookAt('-wal'), index: this.lookAt('-shm') }
  }

  /** The path of a file that is no longer the one in use. The index holds the writers' lock. */
  lostPath(purpose: 'read' | 'write'): string | undefined {
    const { sides, realPath } = this
    const file = look(this.path)
    if (!isSame(file, this.file) || (sides && file?.size === 0n)) return this.path
    if (sides && !isSame(this.lookAt('-wal'), sides.log)) return `${realPath}-wal`
    if (sides && purpose === 'write' && !isSame(this.lookAt('-shm'), sides.index))
      return `${realPath}-shm`

    this.file = file
    return undefined
  }

  /** A plain close folds the log into the file, and deletes whichever log has its name by then. */
  close(): void {
    const { database, realPath } = this
    try {
      const file = this.lookAt('')
      // SQLite itself touches nothing when the file has moved.
      if (!file || !this.lostPath('write')) return

      if (!isSame(file, this.file)) {
        this.moveLogAwayFrom(file)
      } else if (file.size === 0n) {
        // No connection to an empty file leaves its log alone.
        if (this.lookAt('-wal')) copyFileSync(`${realPath}-wal`, this.savedLogPath())
      } else if (this.holdsOnlyLog(file)) {
        database.pragma('wal_checkpoint(TRUNCATE)')
      } else {
        closeWithoutFolding(database, realPath)
      }
    } catch (error) {
      // Like SQLite's own close, which gives up on a log that it cannot fold.
      if (!isEngineError(error)) throw translate(error, realPath)
    } finally {
      database.close()
    }
  }

  /** SQLite would replay our log into the file that took our place, and so damage it. */
  private moveLogAwayFrom(successor: BigIntStats): void {
    const log = this.lookAt('-wal')
    // Written since the successor came, it holds the successor's writes.
    if (!log || !isSame(log, this.sides?.log) || log.mtimeNs > successor.ctimeNs) return

    if (isSame(this.lookAt('-shm'), this.sides?.index))
      rmSync(`${this.realPath}-shm`, { force: true })
    renameSync(`${this.realPath}-wal`, this.savedLogPath())
  }

  private savedLogPath(): string {
    return `${this.realPath}-wal.saved-${Date.now()}`
  }

  /** Whether the log was deleted, and no process has gone on without it since. */
  private holdsOnlyLog(file: Found): boolean {
    const log = this.lookAt('-wal')
    if (isSame(log, this.sides?.log)) return false
    if (isSame(this.lookAt('-shm'), this.sides?.index)) return !log?.size
    return !log && file?.mtimeNs === this.file?.mtimeNs
  }

  private lookAt(suffix: string): Found {
    return look(this.realPath + suffix)
  }
}

function look(path: string): Found {
  try {
    return statSync(path, { bigint: true, throwIfNoEntry: false })
  } catch (error) {
    if (error instanceof Error && 'code' in error && error.code === 'ENOTDIR') return undefined
    throw translate(error, path)
  }
}

function isSame(a: Found, b: Found): boolean {
  return a?.ino === b?.ino && a?.dev === b?.dev
}
