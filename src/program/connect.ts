import { realpathSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import type { Connected, ConnectRequest, Target } from '../adapters/frontends/cli/host.js'
import { TOKEN_VARIABLE } from '../adapters/frontends/clients/client.js'
import {
  CLIENTS,
  planRemoteSetup,
  planSetup,
  type Setup,
} from '../adapters/frontends/clients/index.js'
import { withoutPassword } from '../adapters/frontends/kit/passwords.js'
import { checkGroups } from '../adapters/frontends/mcp/tools.js'
import { linkedWorkTreeName } from '../adapters/stores/location/default-store.js'
import { parseStoreUrl } from '../adapters/stores/location/store-url.js'
import { COMMANDS } from '../domain/workspace/index.js'
import { PleachError } from '../ports/index.js'
import { asAgent } from './agent-view.js'
import { type ConnectedAgent, connectedAgents, saveConnectedAgent } from './connected-agents.js'
import { openAs, openAsAgent, projectOf, storeOf } from './program-workspace.js'
import { openRemote, remoteOf } from './remote-workspace.js'

const USUAL_TOOLS = ['tree', 'topics', 'tasks', 'skills']

const PASSING = "pleach runs from npx's cache, which may be emptied. Install it and connect again."
const NO_PASSWORD =
  'The password was left out of these files. Put it in ~/.pgpass, or in PGPASSWORD where the client starts.'
const A_PERSON =
  "PLEACH_TOKEN is a person's, so the client acts as them, and its shell could approve its own work. Give it an agent's token."

type Common = Pick<Setup, 'client' | 'folder' | 'program' | 'tools' | 'maxChars'>

interface Joined extends Pick<Connected, 'agent' | 'trusted' | 'store' | 'url' | 'files' | 'next'> {
  readonly warnings: readonly string[]
}

/** Writes a client's settings in the project around this folder, for a store or for a server. */
export async function connect(asker: Target, request: ConnectRequest): Promise<Connected> {
  const { client, tools = USUAL_TOOLS, maxChars = CLIENTS[client].maxChars } = request
  checkGroups(COMMANDS, tools)
  const folder = projectOf(asker)

  // Neither the PATH nor a link of today need be there when the client starts it.
  const entry = realpathSync(process.argv[1] ?? '')
  const program = { command: process.execPath, args: [entry] }
  const common = { client, folder, program, tools, maxChars }
  const remote = remoteOf(asker)
  const {
    files,
    next,
    warnings: own,
    ...joined
  } = remote
    ? await joinServer(remote.url, asker, request, common)
    : await joinStore(asker, request, common)

  const warnings = [...(/[\\/]_npx[\\/]/.test(entry) ? [PASSING] : []), ...own]
  return {
    success: true,
    client,
    title: CLIENTS[client].title,
    folder,
    ...joined,
    files: files.map(({ path, state }) => ({ path, state })),
    ...(warnings.length > 0 && { warnings }),
    next: [...next, { why: CLIENTS[client].lastStep }],
  }
}

/** Makes the client's agent too. */
async function joinStore(asker: Target, request: ConnectRequest, common: Common): Promise<Joined> {
  const { client, folder } = common
  const store = lastingStore(storeOf(asker))
  const agent = request.agent ?? agentName({ client, folder }, connectedAgents(store))
  const skills = { skillsDirs: asker.skillsDirs?.map((dir) => resolve(dir)), drafts: asker.drafts }
  const files = planSetup({ ...common, store, agent, ...skills })

  const trusted = await enrol(asker, agent, request.trusted)
  for (const file of files) file.write()
  saveConnectedAgent(store, { client, folder, agent })

  const warnings = withoutPassword(storeOf(asker)) === storeOf(asker) ? [] : [NO_PASSWORD]
  return { agent, trusted, store, files, warnings, next: [] }
}

/** It tries the token that the client will send, which is never a profile's. */
async function joinServer(
  url: string,
  asker: Target,
  request: ConnectRequest,
  common: Common,
): Promise<Joined> {
  if (request.trusted !== undefined || asker.skillsDirs?.length || asker.drafts) {
    throw new PleachError(
      'invalid',
      'Trust and skill folders are set on the server. Leave out --trusted, --skills-dir and --drafts.',
    )
  }
  const token = process.env[TOKEN_VARIABLE]?.trim()
  if (!token) {
    throw new PleachError(
      'unauthenticated',
      `Set ${TOKEN_VARIABLE} to the agent's token. An operator makes one with "pleach token create".`,
    )
  }
  const files = planRemoteSetup(common, url)
  const { actor } = await openRemote({ url, token }, request.agent).call('whoami')
  for (const file of files) file.write()

  return {
    agent: actor.name,
    trusted: actor.trusted,
    url,
    files,
    warnings: actor.kind === 'person' ? [A_PERSON] : [],
    next: [{ why: `Set ${TOKEN_VARIABLE}, and PLEACH_URL=${url}, where the client starts.` }],
  }
}

export async function briefForHook(
  target: Target,
  client: ConnectRequest['client'],
): Promise<string> {
  const remote = remoteOf(target)
  const workspace = remote ? openRemote(remote) : openAsAgent(target, target.as ?? client)
  const brief = await workspace.call('brief').finally(() => workspace.close())
  const { wrapBrief } = CLIENTS[client]
  return wrapBrief ? JSON.stringify(wrapBrief(brief)) : brief
}

/** The store as a project's files may name it: from any folder, and with no password. */
function lastingStore(store: string): string {
  const address = parseStoreUrl(store)
  if (address.kind === 'sqlite') return address.path
  if (address.kind === 'dir') return `dir:${address.path}`
  if (address.kind === 'postgres') return withoutPassword(store)
  throw new PleachError(
    'invalid',
    'A store in memory ends with its process, so a client cannot share it. Name a file, or leave --store out.',
  )
}

/** The name that it had here; else `claude`, or `claude-fix-login` in a worktree or second project. */
function agentName(
  { client, folder }: Omit<ConnectedAgent, 'agent'>,
  known: readonly ConnectedAgent[],
): string {
  const earlier = known.find((one) => one.client === client && one.folder === folder)
  if (earlier) return earlier.agent

  const isFree = (name: string) => known.every(({ agent }) => agent.toLowerCase() !== name)
  const linked = linkedWorkTreeName(folder)
  if (linked === undefined && isFree(client)) return client

  const words = (linked ?? basename(folder)).toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  const stem = [client, ...words].join('-')
  for (let count = 1; ; count++) {
    const name = count === 1 ? stem : `${stem}-${count}`
    if (isFree(name)) return name
  }
}

/** Resolves to whether the agent is trusted. Anyone may add an agent, as `pleach mcp` does. */
async function enrol(asker: Target, name: string, trusted: boolean | undefined): Promise<boolean> {
  const workspace = openAs(asker)
  try {
    const { actor: caller } = await workspace.call('whoami')
    if (trusted !== undefined && !caller.operator) {
      throw new PleachError(
        'forbidden',
        `Only an operator may say who is trusted, and ${caller.name} is not one. Ask the workspace's owner to run this.`,
      )
    }

    const { actor } = await (await asAgent(await workspace.asOwner(), name)).call('whoami')
    if (trusted === undefined || trusted === actor.trusted) return actor.trusted
    await workspace.call('actor_update', { actor: String(actor.id), trusted })
    return trusted
  } finally {
    await workspace.close()
  }
}
