import { setMaxListeners } from 'node:events'
import { realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve, sep } from 'node:path'
import type { Opened, Target } from '../adapters/frontends/cli/host.js'
import type { Agent } from '../adapters/frontends/kit/worker-terms.js'
import { openRemote } from '../adapters/frontends/remote/workspace.js'
import type { Needs, Reach } from '../adapters/frontends/worker/agents/agent.js'
import { parseStoreUrl, sharedStoreUrl } from '../adapters/stores/location/store-url.js'
import { PleachError } from '../ports/index.js'
import { openAsAgent, storeOf } from './program-workspace.js'
import { remoteOf } from './remote-workspace.js'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

export const RATE_LIMIT_PAUSE_MS = 60_000

/** The first signal is `stop`, and a second one `kill`. */
export async function withSignals<T>(
  onStop: () => void,
  work: (signals: { stop: AbortSignal; kill: AbortSignal }) => Promise<T>,
): Promise<T> {
  const [stop, kill] = [new AbortController(), new AbortController()]
  // Each lane may wait on them.
  setMaxListeners(0, stop.signal, kill.signal)
  const onSignal = (): void => {
    if (stop.signal.aborted) return kill.abort()
    onStop()
    stop.abort()
  }

  for (const signal of SIGNALS) process.on(signal, onSignal)
  try {
    return await work({ stop: stop.signal, kill: kill.signal })
  } finally {
    for (const signal of SIGNALS) process.off(signal, onSignal)
  }
}

/** The workspace, and the variables by which a program reaches it as the same agent. */
export async function openFor(
  target: Target,
  agent: Agent,
): Promise<{ workspace: Opened; env: Record<string, string> }> {
  const unset = { PLEACH_STORE: '', PLEACH_URL: '', PLEACH_TOKEN: '', PLEACH_PROFILE: '' }
  const remote = remoteOf(target)
  if (remote) {
    const workspace = openRemote(remote, target.as)
    const { actor } = await workspace.call('whoami')
    return {
      workspace,
      env: { ...unset, PLEACH_URL: remote.url, PLEACH_TOKEN: remote.token, PLEACH_AS: actor.name },
    }
  }
  const name = target.as ?? ('client' in agent ? agent.client : undefined)
  if (name === undefined)
    throw new PleachError(
      'invalid',
      'Say which agent the program is, with --as NAME. For a coding client, use --agent, as in: pleach work --agent claude',
    )

  // A client's server must be able to open it too.
  if ('client' in agent) sharedStoreUrl(storeOf(target))

  // The program may change its folder, so it gets a path that holds anywhere.
  const address = parseStoreUrl(storeOf(target))
  const store = 'path' in address ? `${address.kind}:${address.path}` : storeOf(target)
  const workspace = openAsAgent(target, name)
  await workspace.open()
  return { workspace, env: { ...unset, PLEACH_STORE: store, PLEACH_AS: name } }
}

export function reachOf(
  { project, skillsDirs = [], drafts }: Target,
  store: string | undefined,
): Reach {
  return {
    program: [process.execPath, realpathSync(process.argv[1] ?? '')],
    serverArgs: [
      project === undefined ? [] : ['--project', resolve(project)],
      skillsDirs.flatMap((dir) => ['--skills-dir', resolve(dir)]),
      drafts === undefined ? [] : ['--drafts', drafts],
    ].flat(),
    needs: store ? needsOf(store) : { network: true },
  }
}

/** A folder that holds the user's home is too much to give. The MCP server does not need it. */
function needsOf(store: string): Needs {
  const address = parseStoreUrl(store)
  if (!('path' in address)) return { network: true }

  const folder = address.kind === 'dir' ? address.path : dirname(address.path)
  return join(homedir(), sep).startsWith(join(folder, sep)) ? {} : { folder }
}
