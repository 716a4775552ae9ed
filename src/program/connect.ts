import { realpathSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Connected, ConnectRequest, Target } from '../adapters/frontends/cli/host.js'
import { TOKEN_VARIABLE } from '../adapters/frontends/clients/client.js'
import { noteStart, saveConnectedAgent } from '../adapters/frontends/clients/connected-agents.js'
import { ignoredAmong } from '../adapters/frontends/clients/git-files.js'
import { CLIENTS, type Setup } from '../adapters/frontends/clients/index.js'
import { findInstallation, type Installation } from '../adapters/frontends/clients/installation.js'
import {
  planRemoteSetup,
  planSetup,
  type SetupPlan,
} from '../adapters/frontends/clients/setup-plan.js'
import { withoutPassword } from '../adapters/frontends/kit/passwords.js'
import { openRemote } from '../adapters/frontends/remote/workspace.js'
import { placeOf, sharedStoreUrl } from '../adapters/stores/location/store-url.js'
import { ensureClientAgent, requireMayTrust, type Seat } from '../domain/team/index.js'
import { checkGroups, COMMANDS } from '../domain/workspace/index.js'
import { PleachError } from '../ports/index.js'
import { openAs, projectOf, storeOf } from './program-workspace.js'
import { remoteOf } from './remote-workspace.js'
import { seatAt } from './who-acts.js'

const FROM_NPX = "pleach runs from npx's cache, which may be emptied. Install it and connect again."
const NO_PASSWORD =
  'The password was left out of these files. Put it in ~/.pgpass, or in PGPASSWORD where the client starts.'
const PERSONS_TOKEN =
  "PLEACH_TOKEN is a person's, so the client acts as them, and its shell could approve its own work. Give it an agent's token."

interface Joined extends Pick<Connected, 'agent' | 'trusted' | 'store' | 'url' | 'next'> {
  readonly plan: SetupPlan
  readonly warnings: readonly string[]
}

/** Writes a client's settings in the project around this folder, for a store or for a server. */
export async function connect(target: Target, request: ConnectRequest): Promise<Connected> {
  const { client, tools, maxChars } = request
  if (tools) checkGroups(COMMANDS, tools)
  const folder = projectOf(target)

  // A real path, since the client may start it after a link is gone.
  const entry = realpathSync(process.argv[1] ?? '')
  const pleach = findInstallation(folder, entry)
  const setup = { client, folder, tools, maxChars }
  const remote = remoteOf(target)
  const {
    plan,
    next,
    warnings: own,
    ...joined
  } = remote
    ? await joinServer(remote.url, target, request, setup, pleach)
    : await joinStore(target, request, setup, pleach)

  const isFromNpx = !pleach.isPortable && /[\\/]_npx[\\/]/.test(entry)
  const warnings = [...(isFromNpx ? [FROM_NPX] : []), ...plan.warnings, ...own]
  return {
    success: true,
    client,
    title: CLIENTS[client].title,
    folder,
    ...joined,
    files: plan.files.map(({ path, state }) => ({ path, state })),
    personal: plan.personal,
    sharing: sharingOf(plan, folder, pleach),
    ...(warnings.length > 0 && { warnings }),
    next: [...next, { why: CLIENTS[client].lastStep(plan.personal.length > 0) }],
  }
}

function sharingOf(
  { files, personal, isInGit }: SetupPlan,
  folder: string,
  pleach: Installation,
): string {
  if (personal.length > 0) {
    const what = isInGit ? 'Kept out of git by .git/info/exclude' : 'Not for sharing'
    const why = pleach.isPortable
      ? 'They hold a name or a path that you gave.'
      : 'They hold the path of pleach, since this version is neither on the PATH nor in the project.'
    return `${what}: ${personal.join(', ')}. ${why}`
  }

  const paths = files.filter(({ state }) => state !== 'removed').map(({ path }) => path)
  const ignored = ignoredAmong(folder, paths)
  const note = ignored.length > 0 ? ` git ignores ${ignored.join(', ')}: use git add -f.` : ''
  return `These settings hold no path and no name. Commit them, and every worktree and clone has them. The tasks stay in the store, so clones share them only through Postgres or a server.${note}`
}

/** Makes the client's agent too. */
async function joinStore(
  target: Target,
  request: ConnectRequest,
  setup: Setup,
  pleach: Installation,
): Promise<Joined> {
  const { client, folder } = setup
  const store = sharedStoreUrl(withoutPassword(storeOf(target)))
  const place = placeOf(store)
  // The URL of a database may name a socket or a certificate.
  const hasPath = place.path !== undefined || /(=|@|\/\/)(\/|%2F|[a-z]:[\\/])/i.test(store)
  const isUsual = store === storeOf({ ...target, store: undefined })
  const plan = planSetup(setup, pleach, {
    agent: request.agent,
    store: isUsual ? undefined : { url: store, hasPath },
    skillsDirs: target.skillsDirs?.map((dir) => resolve(dir)),
    drafts: target.drafts,
  })

  const record = { client, folder, agent: request.agent }
  const { agent, trusted } = await addAgent(target, seatAt(place, record), request.trusted)
  plan.write()
  // A name that pleach chose is not recorded, so that the agent can be renamed.
  if (request.agent === undefined) noteStart(place, { client, folder })
  else saveConnectedAgent(place, { client, folder, agent })

  const warnings = [
    ...(withoutPassword(storeOf(target)) === storeOf(target) ? [] : [NO_PASSWORD]),
    ...(CLIENTS[client].warningsFor?.(process.env) ?? []),
  ]
  return { agent, trusted, store, plan, warnings, next: [] }
}

/** It tries the token that the client will send, which is never a profile's. */
async function joinServer(
  url: string,
  target: Target,
  request: ConnectRequest,
  setup: Setup,
  pleach: Installation,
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
  const plan = planRemoteSetup(setup, pleach, url)
  const { actor } = await openRemote({ url, token }, request.agent).call('whoami')
  plan.write()

  return {
    agent: actor.name,
    trusted: actor.trusted,
    url,
    plan,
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
