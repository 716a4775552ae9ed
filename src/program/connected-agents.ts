import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, sep } from 'node:path'
import * as z from 'zod'
import { CLIENT_NAMES, type ClientName } from '../adapters/frontends/cli/host.js'
import { withoutPassword } from '../adapters/frontends/kit/passwords.js'
import { parseStoreUrl } from '../adapters/stores/location/store-url.js'
import { fingerprint, parseJson } from '../domain/core/index.js'

/** What each client sets in the shell of its agent. */
const SHELL_VARIABLES: Readonly<Record<ClientName, readonly string[]>> = {
  claude: ['CLAUDECODE'],
  cursor: ['CURSOR_AGENT'],
  vscode: ['COPILOT_AGENT'],
  codex: ['CODEX_THREAD_ID', 'CODEX_SANDBOX'],
  gemini: ['GEMINI_CLI'],
}

const connectedAgent = z.object({
  client: z.enum(CLIENT_NAMES),
  folder: z.string(),
  agent: z.string(),
})

/** Which agent a client is in a project's folder. */
export type ConnectedAgent = z.infer<typeof connectedAgent>

/**
 * Beside the store, where `git clean` spares them, or for a server in the user's home. A file
 * each, so that two writers never meet.
 */
function recordsFolder(store: string): string {
  const address = parseStoreUrl(store)
  if ('path' in address) return `${address.path}-clients`

  // The same workspace, whoever logs in and with whatever options.
  const url = URL.parse(withoutPassword(store))
  const place = url
    ? [url.hostname, url.port || '5432', url.pathname, url.searchParams.get('schema') ?? 'pleach']
    : [withoutPassword(store)]
  const name = encodeURIComponent(fingerprint(place.join(' ')))
  return join(homedir(), '.local', 'state', 'pleach', `${name}-clients`)
}

export function connectedAgents(store: string): ConnectedAgent[] {
  const folder = recordsFolder(store)
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith('.json'))
    .map((name) => parseJson(readFileSync(join(folder, name), 'utf8')))
    .flatMap((record) => connectedAgent.safeParse(record).data ?? [])
}

export function saveConnectedAgent(store: string, record: ConnectedAgent): void {
  const folder = recordsFolder(store)
  const name = `${record.client}-${encodeURIComponent(fingerprint(record.folder))}.json`
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, name), `${JSON.stringify(record)}\n`)
}

/** The connected agent in whose shell the program runs, if it does. */
export function shellAgent(store: string): string | undefined {
  const clients = CLIENT_NAMES.filter((client) =>
    SHELL_VARIABLES[client].some((name) => process.env[name]),
  )
  if (clients.length === 0) return undefined

  const known = connectedAgents(store)
    .filter(({ client }) => clients.includes(client))
    .sort((a, b) => a.folder.length - b.folder.length)
  // An agent that has left its project's folder is still not the owner.
  const here = known.findLast(({ folder }) => (process.cwd() + sep).startsWith(folder + sep))
  return (here ?? known[0])?.agent
}
