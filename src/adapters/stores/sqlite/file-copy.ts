import { closeSync, fsyncSync, openSync, renameSync, rmSync, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { StoreError } from '../../../ports/index.js'
import { openDatabase } from './driver.js'
import { causeOf } from './errors.js'

/**
 * Copies what is committed to `PATH.format-N`, and gives that path. The caller holds the write
 * lock, so no acknowledged write is missed; a second connection does not see the caller's changes.
 */
export function copyCommitted(path: string, version: number): string {
  const copy = `${resolve(path)}.format-${version}`
  const draft = `${copy}.tmp`
  try {
    remove(draft, `${draft}-journal`)
    // Made here, so that it is never easier to read than the store.
    closeSync(openSync(draft, 'wx', statSync(path).mode))
    const reader = openDatabase(path, { readonly: true, timeout: 0 })
    try {
      reader.prepare('VACUUM INTO ?').run(draft)
    } finally {
      reader.close()
    }
    sync(draft, 'r+')

    // SQLite would replay the log of an earlier copy into this one.
    remove(`${copy}-wal`, `${copy}-shm`)
    renameSync(draft, copy)
    if (process.platform !== 'win32') sync(dirname(copy), 'r')
    return copy
  } catch (error) {
    // On a full disk, what was begun would keep it full.
    remove(draft, `${draft}-journal`)
    const cause = causeOf(error) ?? 'something is in the way. Check that path'
    throw new StoreError('unavailable', `Its copy ${copy} could not be made: ${cause}.`, {
      cause: error,
    })
  }
}

function remove(...paths: string[]): void {
  for (const path of paths) rmSync(path, { force: true })
}

function sync(path: string, flags: string): void {
  const file = openSync(path, flags)
  try {
    fsyncSync(file)
  } finally {
    closeSync(file)
  }
}
