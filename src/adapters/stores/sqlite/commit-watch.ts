import { type FSWatcher, watch } from 'node:fs'
import type { CachedDatabase } from './cached-database.js'
import { logPath } from './side-files.js'

/** The poll behind the file events, which some file systems never send. */
const SLOW_POLL_MS = 250

/** Calls the listener after another connection's commit. Returns the function that stops it. */
export function watchCommits(db: CachedDatabase, listener: () => void): () => void {
  let seen = dataVersion(db)
  let delay = 0
  let timer: NodeJS.Timeout | undefined

  // The log is written before it is synced and shows to readers, so one look is not enough.
  const lookIn = (milliseconds: number): void => {
    clearTimeout(timer)
    delay = milliseconds
    timer = setTimeout(look, delay).unref()
  }
  const look = (): void => {
    lookIn(Math.min(SLOW_POLL_MS, delay * 2))
    const version = dataVersion(db) ?? seen
    if (version === seen) return
    seen = version
    listener()
  }

  const watcher = watchLog(db.database.name, () => {
    if (delay > 1) lookIn(1)
  })
  lookIn(SLOW_POLL_MS)
  return () => {
    clearTimeout(timer)
    watcher?.close()
  }
}

function dataVersion(db: CachedDatabase): unknown {
  try {
    return db.value('PRAGMA data_version')
  } catch {
    // Busy or unreadable for now. The next look asks again, and the next call reports a fault.
    return undefined
  }
}

function watchLog(path: string, onWrite: () => void): FSWatcher | undefined {
  try {
    const watcher = watch(logPath(path), { persistent: false }, onWrite)
    return watcher.on('error', () => watcher.close())
  } catch {
    // No log, or no watches left: the poll does the work alone.
    return undefined
  }
}
