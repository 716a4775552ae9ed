import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import type { WriteText } from '../../../../domain/upkeep/index.js'
import { PleachError } from '../../../../ports/index.js'
import { codeOf, unwritable } from './file-faults.js'

const SQLITE_START = 'SQLite format 3'

/** The file appears whole or not at all, and only its owner can read it. */
export async function writeBackupFile<T>(
  path: string,
  mayReplace: boolean,
  produce: (begin: () => WriteText) => Promise<T>,
): Promise<T> {
  const guard = <R>(work: () => R): R => {
    try {
      return work()
    } catch (error) {
      throw error instanceof PleachError ? error : unwritable(path, codeOf(error), error)
    }
  }
  guard(() => checkPlace(path, mayReplace))

  const unfinished = join(dirname(path), `.pleach-backup-${crypto.randomUUID()}.tmp`)
  const file = guard(() => fs.openSync(unfinished, 'ax', 0o600))
  try {
    const result = await produce(() => {
      guard(() => fs.truncateSync(unfinished))
      return (text) => guard(() => fs.writeFileSync(file, text))
    })
    guard(() => {
      fs.fsyncSync(file)
      // Again, since the name may have been taken meanwhile.
      checkPlace(path, mayReplace)
      fs.renameSync(unfinished, path)
      syncFolder(dirname(path))
    })
    return result
  } finally {
    fs.closeSync(file)
    fs.rmSync(unfinished, { force: true })
  }
}

function checkPlace(path: string, mayReplace: boolean): void {
  const found = fs.statSync(path, { throwIfNoEntry: false })
  if (!found) return
  if (found.isDirectory()) throw unwritable(path, 'EISDIR')
  if (!found.isFile())
    throw new PleachError('invalid', `${path} is no ordinary file. For standard output, write -.`)
  if (!mayReplace) throw unwritable(path, 'EEXIST')
  if (isDatabase(path))
    throw new PleachError(
      'conflict',
      `${path} is a database, which a backup never replaces. Name another file.`,
    )
}

function isDatabase(path: string): boolean {
  const start = Buffer.alloc(SQLITE_START.length)
  const file = fs.openSync(path, 'r')
  try {
    fs.readSync(file, start)
  } finally {
    fs.closeSync(file)
  }
  return start.toString() === SQLITE_START
}

/** Makes the new name durable. Windows neither can nor needs to. */
function syncFolder(path: string): void {
  if (process.platform === 'win32') return
  const folder = fs.openSync(path, 'r')
  try {
    fs.fsyncSync(folder)
  } finally {
    fs.closeSync(folder)
  }
}
