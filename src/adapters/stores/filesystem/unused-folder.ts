import { existsSync, readdirSync, statSync } from 'node:fs'

/** Whether the path is free for a new store: nothing is there, or an empty folder. */
export function isUnusedFolder(path: string): boolean {
  try {
    return !existsSync(path) || (statSync(path).isDirectory() && readdirSync(path).length === 0)
  } catch {
    // Opening it says what is wrong.
    return false
  }
}
