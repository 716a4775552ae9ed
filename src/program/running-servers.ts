import { mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { sha256 } from '../adapters/services/system/digest.js'
import { parseStoreUrl } from '../adapters/stores/location/store-url.js'
import { isRecord, parseJson, toJson } from '../domain/core/index.js'

const ANSWER_MS = 2000

/**
 * A server leaves a note in its user's own folder, so that `pleach open` never hands a sign-in to
 * whatever else listens on the usual port. Returns the function that removes the note.
 */
export function announceServer(store: string, url: string): () => void {
  const path = notePath(store)
  if (path === undefined) return () => undefined
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    writeFileSync(path, toJson({ url, pid: process.pid }), { mode: 0o600 })
  } catch {
    // Without a home to write to, `pleach open` starts a server of its own.
  }
  return () => {
    if (noteAt(path)?.pid === process.pid) rmSync(path, { force: true })
  }
}

export async function runningServer(store: string): Promise<string | undefined> {
  const path = notePath(store)
  const note = path === undefined ? undefined : noteAt(path)
  if (!note) return undefined
  try {
    process.kill(note.pid, 0)
    const { ok } = await fetch(`${note.url}/healthz`, { signal: AbortSignal.timeout(ANSWER_MS) })
    return ok ? note.url : undefined
  } catch {
    return undefined
  }
}

function noteAt(path: string): { url: string; pid: number } | undefined {
  try {
    const note = parseJson(readFileSync(path, 'utf8'))
    return isRecord(note) && typeof note.url === 'string' && typeof note.pid === 'number'
      ? { url: note.url, pid: note.pid }
      : undefined
  } catch {
    return undefined
  }
}

/** A store in memory is one process's own. */
function notePath(store: string): string | undefined {
  const address = parseStoreUrl(store)
  if (address.kind === 'memory') return undefined
  const name = sha256.of('path' in address ? realpathSync(address.path) : store)
  const state = process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state')
  return join(state, 'pleach', 'servers', `${name}.json`)
}
