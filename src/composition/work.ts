import type { Target, WorkRequest } from '../adapters/cli/host.js'
import { Worker, type WorkReport } from '../adapters/worker/worker.js'
import { PleachError } from '../domain/commands/refusal.js'
import { openAsAgent, storeOf } from './program-workspace.js'
import { parseStoreUrl } from './store-url.js'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** The first signal lets the running turns finish, and a second one ends them. */
export async function work(target: Target, request: WorkRequest): Promise<WorkReport> {
  if (target.as === undefined)
    throw new PleachError('invalid', 'Say which agent the program is, with --as NAME.')

  const [stop, kill] = [new AbortController(), new AbortController()]
  const onSignal = (): void => {
    if (stop.signal.aborted) return kill.abort()
    request.log('Stopping once the running turns have ended. A second signal ends them now.')
    stop.abort()
  }

  // The program may change its folder, so it gets a path that holds anywhere.
  const address = parseStoreUrl(storeOf(target))
  const env = {
    PLEACH_STORE: 'path' in address ? `${address.kind}:${address.path}` : storeOf(target),
    PLEACH_AS: target.as,
  }
  const workspace = openAsAgent(target, target.as)
  for (const signal of SIGNALS) process.on(signal, onSignal)
  try {
    await workspace.open()
    return await new Worker(workspace.call, {
      ...request,
      env,
      stop: stop.signal,
      kill: kill.signal,
    }).run()
  } finally {
    for (const signal of SIGNALS) process.off(signal, onSignal)
    await workspace.close()
  }
}
