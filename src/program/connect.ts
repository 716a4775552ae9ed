import { realpathSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Connected, ConnectRequest, Target } from '../adapters/frontends/cli/host.js'
import { TOKEN_VARIABLE } from '../adapters/frontends/clients/client.js'
import { saveConnectedAgent } from '../adapters/frontends/clients/connected-agents.js'
import {
  CLIENTS,
  planRemoteSetup,
  planSetup,
  type Setup,
} from '../adapters/frontends/clients/index.js'
import { withoutPassword } from '../adapters/frontends/kit/passwords.js'
import { openRemote } from '../adapters/frontends/remote/workspace.js'
import { placeOf, sharedStoreUrl } from '../adapters/stores/location/store-url.js'
import { ensureClientAgent, requireMayTrust, type Seat } from '../domain/team/index.js'
import { checkGroups, COMMANDS } from '../domain/workspace/index.js'
import { PleachError } from '../ports/index.js'
import { openAs, projectOf, storeOf } from './program-workspace.js'
import { remoteOf } from './remote-workspace.js'
import { seatAt } from './who-acts.js'

const USUAL_TOOLS = ['tree', 'topics', 'tasks', 'skills']

const FROM_NPX = "pleach runs from npx's cache, which may be emptied. Install it and connect again."
const NO_PASSWORD =
  'The password was left out of these files. Put it in ~/.pgpass, or in PGPASSWORD where the client starts.'
const PERSONS_TOKEN =
  "PLEACH_TOKEN is a person's, so the client acts as them, and its shell could approve its own work. Give it an agent's token."

type Common = Pick<Setup, 'client' | 'folder' | 'program' | 'tools' | 'maxChars'>

interface Joined extends Pick<Connected, 'agent' | 'trusted' | 'store' | 'url' | 'files' | 'next'> {
  readonly warnings: readonly string[]
}

/** Writes a client's settings in the project around this folder, for a store or for a server. */
export async function connect(target: Target, request: ConnectRequest): Promise<Connected> {
  const { client, tools = USUAL_TOOLS, maxChars = CLIENTS[client].maxChars } = request
  checkGroups(COMMANDS, tools)
  const folder = projectOf(target)

  // A real path, since the client may start it with another PATH, or after a link is gone.
  const entry = realpathSync(process.argv[1] ?? '')
  const program = { command: process.execPath, args: [entry] }
  const common = { client, folder, program, tools, maxChars }
  const remote = remoteOf(target)
  const {
    files,
    next,
    warnings: own,
    ...joined
  } = remote
    ? await joinServer(remote.url, target, request, common)
    : await joinStore(target, request, common)

  const warnings = [...(/[\\/]_npx[\\/]/.test(entry) ? [FROM_NPX] : []), ...own]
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
async function joinStore(target: Target, request: ConnectRequest, common: Common): Promise<Joined> {
  const { client, folder } = common
  const store = sharedStoreUrl(withoutPassword(storeOf(target)))
  const place = placeOf(store)
  const skills = {
    skillsDirs: target.skillsDirs?.map((dir) => resolve(dir)),
    drafts: target.drafts,
  }
  const planFor = (agent: string) => planSetup({ ...common, store, agent, ...skills })
  // A file that cannot be edited is refused before an agent is made.
  planFor(client)

  const record = { client, folder, agent: request.agent }
  const { agent, trusted } = await addAgent(target, seatAt(place, record), request.trusted)
  const files = planFor(agent)
  for (const file of files) file.write()
  saveConnectedAgent(place, { client, folder, agent })

  const warnings = withoutPassword(storeOf(target)) === storeOf(target) ? [] : [NO_PASSWORD]
  return { agent, trusted, store, files, warnings, next: [] }
}

/** It tries the token that the client will send, which is never a profile's. */
async function joinServer(
  url: string,
  target: Target,
  request: ConnectRequest,
  common: Common,
): Promise<Joined> {
  if (request.trusted !== undefined || target.skillsDirs?.length || target.drafts) {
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
    warnings: actor.kind === 'person' ? [PERSONS_TOKEN] : [],
    next: [{ why: `Set ${TOKEN_VARIABLE}, and PLEACH_URL=${url}, where the client starts.` }],
  }
}

/** Anyone may add an agent, as `pleach mcp` does. */
async function addAgent(
  target: Target,
  seat: Seat,
  trusted: boolean | undefined,
): Promise<Pick<Connected, 'agent' | 'trusted'>> {
  const workspace = openAs(target)
  try {
    const { actor: caller } = await workspace.call('whoami')
    if (trusted !== undefined) requireMayTrust(caller)

    // Whoever connects a client means the agent that has its name, and is told which that is.
    const team = await workspace.asOwner()
    const { id } = await ensureClientAgent(team, { ...seat, mayAdopt: () => true })
    const { actor } = await team.as(id).call('whoami')
    if (trusted !== undefined && trusted !== actor.trusted)
      await workspace.call('actor_update', { actor: String(id), trusted })
    return { agent: actor.name, trusted: trusted ?? actor.trusted }
  } finally {
    await workspace.close()
  }
}
