// A lock is a folder with a file for each process that holds it: the worker, and each git that it
// has running. So it outlasts a killed worker for just as long as that worker's git does.

import { AsyncLocalStorage } from 'node:async_hooks'
import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { PleachError } from '../../../ports/index.js'
import { namesIn, textAt } from './files.js'

const PATIENCE_MS = 15 * 60_000

const held = new AsyncLocalStorage<readonly string[]>()

export async function withLock<T>(lock: string, work: () => Promise<T>): Promise<T> {
  const own = join(lock, markOf(process.pid))
  const deadline = Date.now() + PATIENCE_MS
  while (!take(lock, own)) {
    if (Date.now() > deadline)
      throw new PleachError('unavailable', `Another process still holds ${lock}. Let it end.`)
    await sleep(5 + Math.random() * 25)
  }

  try {
    return await held.run([...(held.getStore() ?? []), lock], work)
  } finally {
    rmSync(own, { force: true })
    try {
      rmdirSync(lock)
    } catch {
      // Another is taking it.
    }
  }
}

/** Makes a child a holder of the caller's locks, until the function that it gives is called. */
export function shareLocks(pid: number): () => void {
  const marks = (held.getStore() ?? []).map((lock) => join(lock, markOf(pid)))
  for (const mark of marks) writeFileSync(mark, '')
  return () => {
    for (const mark of marks) rmSync(mark, { force: true })
  }
}

/** A new name that tells whether a process still runs. */
export function markOf(pid: number): string {
  return `${pid}-${startOf(pid) ?? 0}-${randomUUID().slice(0, 8)}`
}

export function isAlive(mark: string): boolean {
  const [pid, start] = mark.split('-')
  if (existsSync('/proc/self/stat')) return startOf(Number(pid)) === start
  try {
    return process.kill(Number(pid), 0)
  } catch {
    return false
  }
}

/** On Linux, this tells a process from a later one with its id. */
function startOf(pid: number): string | undefined {
  const fields = textAt(`/proc/${pid}/stat`)?.split(') ').at(-1)?.split(' ')
  return fields?.[0] === 'Z' ? undefined : fields?.[19]
}

/** Of two that come at once, at least one sees the other and steps back. */
function take(lock: string, own: string): boolean {
  try {
    mkdirSync(lock, { recursive: true })
    writeFileSync(own, '')
  } catch (error) {
    // The last holder has just removed the folder.
    if (error instanceof Error && 'code' in error && error.code === 'ENOENT') return false
    throw error
  }

  const others = namesIn(lock).filter((mark) => join(lock, mark) !== own)
  const isFree = !others.some(isAlive)
  for (const mark of isFree ? others.map((dead) => join(lock, dead)) : [own])
    rmSync(mark, { force: true })
  return isFree
}
