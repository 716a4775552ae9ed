import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, join, sep } from 'node:path'
import * as z from 'zod'
import { fingerprint, parseJson } from '../../../domain/core/index.js'
import { withoutPassword } from '../kit/passwords.js'
import type { Setup } from './index.js'

/** What each client sets in the shell of its agent. */
const SHELL_VARIABLES: Readonly<Record<Setup['client'], readonly string[]>> = {
  claude: ['CLAUDECODE'],
  cursor: ['CURSOR_AGENT'],
  vscode: ['COPILOT_AGENT'],
  codex: ['CODEX_THREAD_ID', 'CODEX_SANDBOX'],
  gemini: ['GEMINI_CLI'],
  opencode: ['OPENCODE'],
}

const connectedAgent = z.lazy(() =>
  z.object({
    client: z.string(),
    folder: z.string(),
    agent: z.string(),
  }),
)

/** A store's URL, and its path if it is local. */
interface StorePlace {
  readonly url: string
  readonly path?: string
}

/** Which agent a client is in a project's folder. */
export type ConnectedAgent = z.infer<typeof connectedAgent>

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

export function connectedAgents(store: StorePlace): ConnectedAgent[] {
  const folder = recordsFolder(store)
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith('.json'))
    .map((name) => parseJson(readFileSync(join(folder, name), 'utf8')))
    .flatMap((record) => connectedAgent.safeParse(record).data ?? [])
}

export function saveConnectedAgent(store: StorePlace, record: ConnectedAgent): void {
  const folder = recordsFolder(store)
  const name = `${record.client}-${encodeURIComponent(fingerprint(record.folder))}.json`
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, name), `${JSON.stringify(record)}\n`)
}

/** The connected agent in whose shell the program runs, if it does. */
export function shellAgent(store: StorePlace): string | undefined {
  const clients = Object.entries(SHELL_VARIABLES)
    .filter(([, variables]) => variables.some((name) => process.env[name]))
    .map(([client]) => client)
  if (clients.length === 0) return undefined

  const known = connectedAgents(store)
    .filter(({ client }) => clients.includes(client))
    .sort((a, b) => a.folder.length - b.folder.length)
  // An agent that has left its project's folder is still not the owner.
  const here = known.findLast(({ folder }) => (process.cwd() + sep).startsWith(folder + sep))
  return (here ?? known[0])?.agent
}

/** The name that the client had here; else `claude`, or `claude-fix-login` in a worktree or second project. */
export function agentName(
  { client, folder }: Omit<ConnectedAgent, 'agent'>,
  known: readonly ConnectedAgent[],
  linkedWorkTree: string | undefined,
): string {
  const earlier = known.find((one) => one.client === client && one.folder === folder)
  if (earlier) return earlier.agent

  const isFree = (name: string) => known.every(({ agent }) => agent.toLowerCase() !== name)
  if (linkedWorkTree === undefined && isFree(client)) return client

  const words =
    (linkedWorkTree ?? basename(folder)).toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  const stem = [client, ...words].join('-')
  for (let count = 1; ; count++) {
    const name = count === 1 ? stem : `${stem}-${count}`
    if (isFree(name)) return name
  }
}
