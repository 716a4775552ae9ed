import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'

// A cache only saves time, so its errors are ignored.

/** One for each first word, since each command compiles other parts. */
export function cacheFileOf(bundle: string, word = ''): string {
  const command = /^[a-z]{1,20}$/.test(word) ? word : 'other'
  const name = [basename(bundle), process.version, process.arch, command].join('-')
  return join(dirname(bundle), '.cache', name)
}

export function readCache(file: string): Buffer | undefined {
  try {
    return readFileSync(file)
  } catch {
    return undefined
  }
}

/** Whole or not at all, since V8 trusts what it is given. */
export function writeCache(file: string, compiled: () => Buffer): void {
  const draft = `${file}.${process.pid}`
  try {
    mkdirSync(dirname(file), { recursive: true })
    // First, so that where nothing can be written, nothing is prepared.
    writeFileSync(draft, '', { flag: 'wx' })
  } catch {
    return
  }
  try {
    writeFileSync(draft, compiled(), { flush: true })
    renameSync(draft, file)
  } catch {
    rmSync(draft, { force: true })
  }
}
