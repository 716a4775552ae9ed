import { claude } from './claude.js'
import type { Address, Client, Launch } from './client.js'
import { codex } from './codex.js'
import { cursor } from './cursor.js'
import { gemini } from './gemini.js'
import { opencode } from './opencode.js'
import { type PlannedFile, planFile } from './project-files.js'
import { skillFile } from './skill.js'
import { vscode } from './vscode.js'

export const CLIENTS = { claude, cursor, vscode, codex, gemini, opencode } satisfies Record<
  string,
  Client
>

export interface Setup {
  readonly client: keyof typeof CLIENTS
  readonly folder: string
  /** What starts pleach itself. */
  readonly program: Launch
  readonly store: string
  readonly agent: string
  readonly tools: readonly string[]
  readonly maxChars: number
  readonly skillsDirs?: readonly string[]
  readonly drafts?: string
}

/** Every file that connects a client in a project. It refuses if one of them cannot be edited. */
export function planSetup(setup: Setup): PlannedFile[] {
  const { command, args } = setup.program
  const client = CLIENTS[setup.client]
  const target = ['--as', setup.agent, '--store', setup.store]
  const limits = ['--tools', setup.tools.join(','), '--max-chars', String(setup.maxChars)]
  // A client may start the server in any folder.
  const skills = [
    ['--project', setup.folder],
    ...(setup.skillsDirs ?? []).map((dir) => ['--skills-dir', dir]),
    setup.drafts ? ['--drafts', setup.drafts] : [],
  ].flat()
  const brief = client.wrapBrief ? ['connect', setup.client, '--brief'] : ['brief']

  const server = { command, args: [...args, 'mcp', ...target, ...skills, ...limits] }
  return planFiles(setup, server, [...brief, ...target])
}

/** The same for a server at `url`. No file gets the token, only its variable's name. */
export function planRemoteSetup(
  setup: Pick<Setup, 'client' | 'folder' | 'program' | 'tools' | 'maxChars'>,
  url: string,
): PlannedFile[] {
  const query = `tools=${setup.tools.join(',')}&max_chars=${setup.maxChars}`
  const brief = ['connect', setup.client, '--brief', '--url', url]
  return planFiles(setup, { url: `${url}/mcp?${query}` }, brief)
}

function planFiles(
  { client, folder, program }: Pick<Setup, 'client' | 'folder' | 'program'>,
  server: Launch | Address,
  hookArgs: readonly string[],
): PlannedFile[] {
  const hook = [program.command, ...program.args, ...hookArgs].map(shellWord).join(' ')
  return [...CLIENTS[client].edits(server, hook), skillFile(CLIENTS[client].skillsFolder)].map(
    (edit) => planFile(folder, edit),
  )
}

function shellWord(word: string): string {
  if (/^[\w:./-]+$/.test(word)) return word
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", `'"'"'`)}'`
}
