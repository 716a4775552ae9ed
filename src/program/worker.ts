import type { Opened, Target } from '../adapters/frontends/cli/host.js'
import { logFault } from '../adapters/frontends/kit/fault-log.js'
import type { WorkerReport, WorkerRequest } from '../adapters/frontends/kit/worker-terms.js'
import { openRemote } from '../adapters/frontends/remote/workspace.js'
import { withoutSecrets } from '../adapters/frontends/worker/secrets.js'
import { Worker } from '../adapters/frontends/worker/worker.js'
import { parseStoreUrl } from '../adapters/stores/location/store-url.js'
import { PleachError } from '../ports/index.js'
import { openAsAgent, storeOf } from './program-workspace.js'
import { remoteOf } from './remote-workspace.js'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** The first signal lets the running turns finish, and a second one ends them. */
export async function runWorker(target: Target, request: WorkerRequest): Promise<WorkerReport> {
  const { workspace, env } = await openFor(target)

  const [stop, kill] = [new AbortController(), new AbortController()]
  const onSignal = (): void => {
    if (stop.signal.aborted) return kill.abort()
    request.log('Stopping once the running turns have ended. A second signal ends them now.')
    stop.abort()
  }

  for (const signal of SIGNALS) process.on(signal, onSignal)
  try {
    return await new Worker(workspace.call, {
      ...request,
      env,
      redact: (text) => withoutSecrets(text, { ...process.env, ...env }),
      stop: stop.signal,
      kill: kill.signal,
      onFault: logFault,
    }).run()
  } finally {
    for (const signal of SIGNALS) process.off(signal, onSignal)
    await workspace.close()
  }
}

/** The workspace, and the variables by which a program reaches it as the same agent. */
async function openFor(
  target: Target,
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
  if (target.as === undefined)
    throw new PleachError('invalid', 'Say which agent the program is, with --as NAME.')

  // The program may change its folder, so it gets a path that holds anywhere.
  const address = parseStoreUrl(storeOf(target))
  const store = 'path' in address ? `${address.kind}:${address.path}` : storeOf(target)
  const workspace = openAsAgent(target, target.as)
  await workspace.open()
  return { workspace, env: { ...unset, PLEACH_STORE: store, PLEACH_AS: target.as } }
}
