import type { Target } from '../adapters/frontends/cli/host.js'
import { logFault } from '../adapters/frontends/kit/fault-log.js'
import type { WorkerReport, WorkerRequest } from '../adapters/frontends/kit/worker-terms.js'
import { Worker } from '../adapters/frontends/worker/worker.js'
import { workerWarning } from './earlier-settings.js'
import { projectOf } from './program-workspace.js'
import { openFor, RATE_LIMIT_PAUSE_MS, reachOf, withSignals } from './worker-parts.js'

/** The first signal lets the running turns finish, and a second one ends them. */
export async function runWorker(target: Target, request: WorkerRequest): Promise<WorkerReport> {
  const { workspace, env } = await openFor(target, request.agent)
  const [program] = 'command' in request.agent ? request.agent.command : []
  const warning = workerWarning(program, projectOf(target), env)
  if (warning) request.log(warning)

  const onStop = () =>
    request.log('Stopping once the running turns have ended. A second signal ends them now.')
  return withSignals(onStop, (signals) =>
    new Worker(workspace.call, {
      ...request,
      ...signals,
      env,
      cwd: process.cwd(),
      reach: reachOf(target, env.PLEACH_STORE),
      pauseMs: RATE_LIMIT_PAUSE_MS,
      onFault: logFault,
    }).run(),
  ).finally(() => workspace.close())
}
