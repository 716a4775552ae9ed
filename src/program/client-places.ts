import { homedir } from 'node:os'
import { sep } from 'node:path'
import type { ClientName } from '../adapters/frontends/cli/host.js'
import {
  type ConnectedAgent,
  connectedAgents,
  sessionOf,
  type Started,
  type StorePlace,
} from '../adapters/frontends/clients/connected-agents.js'
import { clientsOfShell, sessionId, settingsIn } from '../adapters/frontends/clients/signs.js'
import {
  commonDirectory,
  gitWorkTree,
  linkedWorkTreeName,
  upward,
} from '../adapters/stores/location/default-store.js'

/** The client in whose shell the program runs, and where it works. One that is not connected is none. */
export function placeOfShell(store: StorePlace, from: string): ConnectedAgent | undefined {
  const places = clientsOfShell().flatMap((client) => {
    const id = sessionId(client)
    return (id && sessionOf(store, client, id)) || placeByFolder(store, client, from) || []
  })

  // A client inherits the variables of the one from whose shell it was started. The inner one had
  // the others' from its start; and where no session tells, it is the one that started last.
  const depth = ({ client, within }: Started) => {
    if (!within) return 0
    return places.every((other) => [client, ...within].includes(other.client)) ? 1 : -1
  }
  return places.sort((a, b) => depth(b) - depth(a) || b.startedAt - a.startedAt)[0]
}

/** Where the client works that starts a server or a hook, whose settings may give a name. */
export function placeOfSettings(
  store: StorePlace,
  client: ClientName,
  from: string,
  agent: string | undefined,
): ConnectedAgent {
  const known = recordsOf(store, client)
  const project = projectAround(from, client, known) ?? gitWorkTree(from) ?? from
  const here = gitWorkTree(process.cwd())
  const named = known.filter((record) => agent !== undefined && record.agent === agent)
  const madeFor = [here, project]
    .map((folder) => named.find((record) => record.folder === folder))
    .find(Boolean)
  const origin = (madeFor ?? named[0])?.folder ?? project

  // Claude Code gives a worktree under `.claude/worktrees` the servers of the project around it.
  const isInherited = here !== undefined && here !== origin && isLinkedTo(here, origin)
  if (isInherited) return { client, folder: here, agent: named.length > 0 ? undefined : agent }
  return { client, folder: origin, agent }
}

function placeByFolder(store: StorePlace, client: ClientName, from: string): Started | undefined {
  const known = recordsOf(store, client)
  const folder = projectAround(from, client, known)
  if (folder !== undefined)
    return known.find((record) => record.folder === folder) ?? { client, folder, startedAt: 0 }

  // An agent that has left its project's folder is still not the owner.
  known.sort((a, b) => a.folder.length - b.folder.length)
  return known.findLast((record) => (from + sep).startsWith(record.folder + sep)) ?? known[0]
}

/** The worktree, or outside git the nearest folder upward, if the client is set up for it. */
function projectAround(
  from: string,
  client: ClientName,
  known: readonly ConnectedAgent[],
): string | undefined {
  // The settings in a home folder are the user's, not a project's.
  const isSetUp = (folder: string) =>
    known.some((record) => record.folder === folder) ||
    (folder !== homedir() && settingsIn(folder, client) !== undefined)

  const workTree = gitWorkTree(from)
  if (workTree === undefined) return upward(from).find(isSetUp)
  return isSetUp(workTree) || known.some(({ folder }) => isLinkedTo(workTree, folder))
    ? workTree
    : undefined
}

function isLinkedTo(workTree: string, other: string): boolean {
  return (
    linkedWorkTreeName(workTree) !== undefined &&
    commonDirectory(workTree) === commonDirectory(other)
  )
}

function recordsOf(store: StorePlace, client: ClientName): Started[] {
  return connectedAgents(store).filter((record) => record.client === client)
}
