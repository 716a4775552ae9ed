import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { StoreError } from '../../../ports/index.js'
import { translate } from './errors.js'

/** The journal of a file that is just being made is a header, and holds no page. */
const PAGE_BYTES = 4096

/** SQLite follows links, even to a file that is missing, and keeps its side files at their end. */
export function followLinks(path: string): string {
  // Unlike lstat, this throws for links that form a circle.
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync(path)
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path
  return followLinks(resolve(realpathSync(dirname(path)), readlinkSync(path)))
}

export function logPath(path: string): string {
  return `${followLinks(path)}-wal`
}

/**
 * Where the database at `path` is, or will be made. It refuses a place with the side files of a
 * database that is gone: SQLite would delete them, or replay them into a file that is moved there.
 */
export function placeWithoutLeftovers(path: string): string {
  try {
    const file = followLinks(path)
    const leftovers = leftoversOf(file)
    if (leftovers.length === 0) return file

    throw new StoreError(
      'unavailable',
      `The store ${file} is missing or empty, but it left ${leftovers.join(' and ')} behind, which may hold its latest writes. ` +
        'Nothing was changed. Put the file back if you can. Otherwise stop every process that used it, move what it left to another folder, ' +
        'and restore a backup or start anew: the writes since the backup are then lost.',
    )
  } catch (error) {
    throw translate(error, path)
  }
}

/** Whether nothing at all is at the path, not even what a lost database left. */
export function isUnused(path: string): boolean {
  try {
    const file = followLinks(path)
    return !existsSync(file) && leftoversOf(file).length === 0
  } catch (error) {
    // Nothing can lie under a file. For any other error, opening the store says what is wrong.
    return error instanceof Error && 'code' in error && error.code === 'ENOTDIR'
  }
}

function leftoversOf(file: string): string[] {
  // The database comes last: another process that is making it writes it before its log.
  const [log = 0, index = 0, journal = 0, database] = ['-wal', '-shm', '-journal', ''].map(
    (suffix) => statSync(file + suffix, { throwIfNoEntry: false })?.size,
  )
  if (database) return []

  return [
    ...(log > 0 ? [`${file}-wal`] : []),
    ...(index > 0 ? [`${file}-shm`] : []),
    ...(journal > (database === 0 ? PAGE_BYTES : 0) ? [`${file}-journal`] : []),
  ]
}
