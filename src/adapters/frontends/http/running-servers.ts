import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { isRecord, parseJson, toJson, VERSION } from '../../../domain/core/index.js'

const ANSWER_MS = 2000

/**
 * A server leaves a note in its user's own folder, so that `pleach open` never hands a sign-in to
 * whatever else listens on the usual port. Returns the function that removes the note.
 */
export function announceServer(storeId: string, url: string): () => void {
  const path = notePath(storeId)
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    writeFileSync(path, toJson({ url, pid: process.pid, version: VERSION }), { mode: 0o600 })
  } catch {
    // Without a home to write to, `pleach open` starts a server of its own.
  }
  return () => {
    if (noteAt(path)?.pid === process.pid) rmSync(path, { force: true })
  }
}

export async function runningServer(storeId: string): Promise<string | undefined> {
  const note = noteAt(notePath(storeId))
  // A server of another release may be unable to write to the store.
  if (note?.version !== VERSION) return undefined
  try {
    process.kill(note.pid, 0)
    const { ok } = await fetch(`${note.url}/healthz`, { signal: AbortSignal.timeout(ANSWER_MS) })
    return ok ? note.url : undefined
  } catch {
    return undefined
  }
}

function noteAt(path: string): { url: string; pid: number; version: unknown } | undefined {
  try {
    const note = parseJson(readFileSync(path, 'utf8'))
    return isRecord(note) && typeof note.url === 'string' && typeof note.pid === 'number'
      ? { url: note.url, pid: note.pid, version: note.version }
      : undefined
  } catch {
    return undefined
  }
}

function notePath(storeId: string): string {
  const state = process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state')
  return join(state, 'pleach', 'servers', `${storeId}.json`)
}
