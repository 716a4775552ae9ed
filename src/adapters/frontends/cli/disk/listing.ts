import { readdirSync, statSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import { unreadable } from '../input.js'
import { codeOf } from './file-faults.js'

export function filesIn(folder: string, pattern: RegExp, { recursive = false } = {}): string[] {
  if (!statOf(folder)?.isDirectory()) return []
  try {
    return readdirSync(folder, { recursive, encoding: 'utf8' })
      .filter((name) => pattern.test(name))
      .map((name) => join(folder, name))
      .filter((path) => statOf(path)?.isFile())
  } catch (error) {
    throw unreadable(folder, error)
  }
}

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return undefined
    throw unreadable(path, error)
  }
}
