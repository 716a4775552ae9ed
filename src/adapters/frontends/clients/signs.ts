import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { CLIENTS } from './index.js'

type ClientName = keyof typeof CLIENTS

/** How a client can be told from outside. Every command asks, so this loads no client's file. */
interface Signs {
  readonly client: ClientName
  /** What it sets in the shell of its agent. */
  readonly shell: readonly string[]
  /** The variable with an id of its session, which its server or its hook is told too. */
  readonly session?: string
  /** The project's files that may list its servers. */
  readonly settings: readonly string[]
}

const SIGNS: readonly Signs[] = [
  {
    client: 'claude',
    shell: ['CLAUDECODE'],
    session: 'CLAUDE_CODE_SESSION_ID',
    settings: ['.mcp.json'],
  },
  { client: 'cursor', shell: ['CURSOR_AGENT'], settings: ['.cursor/mcp.json'] },
  { client: 'vscode', shell: ['COPILOT_AGENT'], settings: ['.vscode/mcp.json'] },
  {
    client: 'codex',
    shell: ['CODEX_THREAD_ID', 'CODEX_SANDBOX'],
    session: 'CODEX_THREAD_ID',
    settings: ['.codex/config.toml'],
  },
  { client: 'gemini', shell: ['GEMINI_CLI'], settings: ['.gemini/settings.json'] },
  {
    client: 'opencode',
    shell: ['OPENCODE'],
    session: 'OPENCODE_PID',
    settings: [
      'opencode.json',
      'opencode.jsonc',
      '.opencode/opencode.json',
      '.opencode/opencode.jsonc',
    ],
  },
]

/** The key of our server, in JSON or in TOML. */
const OUR_SERVER = /"pleach"\s*:|^\s*\[\s*mcp_servers\s*\.\s*["']?pleach["']?\s*\]/m

export function clientNamed(name: string): ClientName | undefined {
  return signsOf(name)?.client
}

/** Several, when one client was started from the shell of another. */
export function clientsOfShell(): ClientName[] {
  return SIGNS.filter(({ shell }) => shell.some((name) => process.env[name])).map(
    ({ client }) => client,
  )
}

/** The id by which the client's shell will ask for its session. A hook is `told` it. */
export function sessionId(client: ClientName, told?: string): string | undefined {
  const variable = signsOf(client)?.session
  return variable && (told || process.env[variable] || undefined)
}

/** The text of the client's settings in this folder, if they hold our server. */
export function settingsIn(folder: string, client: ClientName): string | undefined {
  return signsOf(client)
    ?.settings.map((path) => textOf(join(folder, path)))
    .find((text) => OUR_SERVER.test(text))
}

function signsOf(name: string): Signs | undefined {
  return SIGNS.find(({ client }) => client === name)
}

function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8')
  } catch {
    return ''
  }
}
