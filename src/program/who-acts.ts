import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import type { ClientName, Target } from '../adapters/frontends/cli/host.js'
import {
  type ConnectedAgent,
  connectedAgents,
  noteStart,
  sessionOf,
  type StorePlace,
} from '../adapters/frontends/clients/connected-agents.js'
import type { HookInput } from '../adapters/frontends/clients/hook-input.js'
import { clientsOfShell, sessionId } from '../adapters/frontends/clients/signs.js'
import { gitWorkTree, linkedWorkTreeName } from '../adapters/stores/location/default-store.js'
import { workTreeKey } from '../adapters/stores/location/worktree-key.js'
import { foldText } from '../domain/core/index.js'
import { ensureAgent, ensureClientAgent, type Seat } from '../domain/team/index.js'
import { PleachError } from '../ports/index.js'
import { placeOfSettings, placeOfShell } from './client-places.js'
import type { Acting } from './lazy-workspace.js'

/** A client that starts its server or its hook. */
export interface Starter {
  readonly client: ClientName
  readonly input?: HookInput
}

/**
 * Who acts, for a command in any shell and for a client's server and hook alike. With no answer,
 * the owner does. `as` is the flag, or else `PLEACH_AS`.
 */
export function whoActs(
  { as, store, from }: { as?: string; store: StorePlace; from: string },
  starter?: Starter,
): Acting | undefined {
  if (!starter) {
    if (as !== undefined) return as || undefined
    const place = placeOfShell(store, from)
    return place && agentAt(store, place)
  }

  const worker = workerName()
  if (worker !== undefined) return (team) => ensureAgent(team, worker)

  const isInherited = as === process.env.PLEACH_AS
  const own = agentAt(store, start(store, from, starter, isInherited ? undefined : as))
  if (!as || !isInherited) return own

  // A person may have their own name in the variable, and start a client from that terminal.
  return (team) =>
    ensureAgent(team, as).catch((error: unknown) => {
      if (error instanceof PleachError && error.code === 'forbidden') return own(team)
      throw error
    })
}

/**
 * Under a worker, its store or server and its name replace those in a client's settings. The
 * profile in the variable is that of the person who started the client, and never its agent's.
 */
export function targetOfClient(target: Target): Target {
  const as = workerName()
  if (as === undefined) {
    const { server } = target
    const isInherited =
      server && 'profile' in server && server.profile === process.env.PLEACH_PROFILE
    return isInherited ? { ...target, server: undefined } : target
  }

  const { PLEACH_URL, PLEACH_TOKEN = '', PLEACH_STORE } = process.env
  if (PLEACH_URL) return { ...target, as, server: { url: PLEACH_URL, token: PLEACH_TOKEN } }
  if (PLEACH_STORE) return { ...target, as, server: undefined, store: PLEACH_STORE }
  return { ...target, as }
}

/** What the team has to know to find or make a client's agent in a folder. */
export function seatAt(store: StorePlace, { client, folder, agent }: ConnectedAgent): Seat {
  const known = connectedAgents(store)
  const holders = (name: string) =>
    known.filter((record) => record.agent && foldText(record.agent) === foldText(name))
  const linked = linkedWorkTreeName(folder)
  return {
    client,
    workTree: workTreeKey(folder, store.path),
    label: linked ?? basename(folder),
    isMain: linked === undefined,
    name: agent ?? known.find((one) => one.client === client && one.folder === folder)?.agent,
    isReserved: (name) => holders(name).some((record) => existsSync(record.folder)),
    // With no record of it, it may be a colleague's in a shared database, or trusted for other work.
    mayAdopt: ({ name, trusted }) =>
      holders(name).length > 0 || (store.path !== undefined && !trusted),
  }
}

function agentAt(store: StorePlace, place: ConnectedAgent): Exclude<Acting, string> {
  const { client, folder, agent } = place
  const isRecorded = (one: ConnectedAgent) =>
    one.client === client && one.folder === folder && one.agent === agent
  // Only `connect` gives a worktree another agent. Any other name holds for this start alone.
  if (agent !== undefined && !connectedAgents(store).some(isRecorded))
    return (team) => ensureAgent(team, agent)
  return (team) => ensureClientAgent(team, seatAt(store, place))
}

/** Finds where the client works, and notes it for the client's shell. */
function start(
  store: StorePlace,
  from: string,
  { client, input }: Starter,
  agent: string | undefined,
): ConnectedAgent {
  const session = sessionId(client, input?.session_id)
  // The hook runs again after a compaction, wherever the agent has gone by then.
  const earlier = session && input?.source === 'compact' && sessionOf(store, client, session)
  if (earlier) return earlier

  const place = placeOfSettings(store, client, from, agent)
  // Outside git, a note would be the first file of a workspace that nobody has made yet.
  const hasRoom = store.path === undefined || existsSync(store.path) || gitWorkTree(from)
  if (hasRoom) noteStart(store, { ...place, within: clientsOfShell() }, session)
  return place
}

/** Whether a worker started this process, for a turn or an attempt. */
export function isUnderWorker(): boolean {
  return Boolean(process.env.PLEACH_TASK || process.env.PLEACH_CREATIVE)
}

function workerName(): string | undefined {
  return (isUnderWorker() && process.env.PLEACH_AS) || undefined
}
