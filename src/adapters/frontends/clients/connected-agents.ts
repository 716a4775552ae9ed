import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import * as z from 'zod'
import { fingerprint, parseJson } from '../../../domain/core/index.js'
import { withoutPassword } from '../kit/passwords.js'

const SESSION_LIFE_MS = 30 * 24 * 60 * 60 * 1000

const connectedAgent = z.lazy(() =>
  z.object({
    client: z.string(),
    folder: z.string(),
    /** Only a name that was given, or that release 1 chose. */
    agent: z.string().optional(),
    /** Of a session: the clients whose variables it had when it started. */
    within: z.array(z.string()).optional(),
  }),
)

/** A store's URL, and its path if it is local. */
export interface StorePlace {
  readonly url: string
  readonly path?: string
}

/** That a client works in a project's folder. */
export type ConnectedAgent = z.infer<typeof connectedAgent>

/** With the time when the client last started there. */
export type Started = ConnectedAgent & { readonly startedAt: number }

export function connectedAgents(store: StorePlace): Started[] {
  return filesIn(recordsFolder(store)).flatMap((file) => read(file) ?? [])
}

export function saveConnectedAgent(store: StorePlace, record: ConnectedAgent): void {
  write(recordFile(store, record), record)
}

/** Where the client's session of this id started. */
export function sessionOf(store: StorePlace, client: string, id: string): Started | undefined {
  return read(sessionFile(store, client, id))
}

/** Leaves word for the shell of a client that starts. A name recorded for the folder stays. */
export function noteStart(store: StorePlace, start: ConnectedAgent, session?: string): void {
  const { client, folder } = start
  const file = recordFile(store, start)
  try {
    if (existsSync(file)) utimesSync(file, new Date(), new Date())
    else write(file, { client, folder })
    if (session === undefined) return

    write(sessionFile(store, client, session), start)
    for (const other of filesIn(join(recordsFolder(store), 'sessions')))
      if (statSync(other).mtimeMs < Date.now() - SESSION_LIFE_MS) rmSync(other)
  } catch {
    // A sandbox may forbid it. The shell then goes by its folder.
  }
}

/**
 * Beside the store, where `git clean` spares them, or for Postgres in the user's home. Each
 * record has its own file, so that two writers never collide.
 */
function recordsFolder(store: StorePlace): string {
  if (store.path !== undefined) return `${store.path}-clients`

  // The same workspace, whoever logs in and with whatever options.
  const url = URL.parse(withoutPassword(store.url))
  const place = url
    ? [url.hostname, url.port || '5432', url.pathname, url.searchParams.get('schema') ?? 'pleach']
    : [withoutPassword(store.url)]
  const name = encodeURIComponent(fingerprint(place.join(' ')))
  return join(homedir(), '.local', 'state', 'pleach', `${name}-clients`)
}

function recordFile(store: StorePlace, { client, folder }: ConnectedAgent): string {
  return join(recordsFolder(store), fileName(client, folder))
}

function sessionFile(store: StorePlace, client: string, id: string): string {
  return join(recordsFolder(store), 'sessions', fileName(client, id))
}

function fileName(client: string, key: string): string {
  return `${client}-${encodeURIComponent(fingerprint(key))}.json`
}

function filesIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : []
  return names.filter((name) => name.endsWith('.json')).map((name) => join(folder, name))
}

function read(file: string): Started | undefined {
  if (!existsSync(file)) return undefined
  const record = connectedAgent.safeParse(parseJson(readFileSync(file, 'utf8'))).data
  return record && { ...record, startedAt: statSync(file).mtimeMs }
}

/** In one step, since a client starts its hook and its server at once. */
function write(file: string, record: ConnectedAgent): void {
  const draft = `${file}.${process.pid}`
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(draft, `${JSON.stringify(record)}\n`)
  renameSync(draft, file)
}
