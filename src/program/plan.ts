import { resolve } from 'node:path'
import type { Target } from '../adapters/frontends/cli/host.js'
import { logFault } from '../adapters/frontends/kit/fault-log.js'
import type { PlanReport, PlanRequest } from '../adapters/frontends/kit/plan-terms.js'
import { type Agent, HEADLESS_NAMES } from '../adapters/frontends/kit/worker-terms.js'
import { requireAgent } from '../adapters/frontends/worker/agents/run-agent.js'
import type { PlanOptions } from '../adapters/frontends/worker/plan/options.js'
import { workOnPlan } from '../adapters/frontends/worker/plan/run-plan.js'
import { dropRepositoryVariables, systemGit } from '../adapters/services/git/index.js'
import { foldText } from '../domain/core/index.js'
import { withOwnName } from './own-name.js'
import { openAsAgent } from './program-workspace.js'
import { remoteOf } from './remote-workspace.js'
import { openFor, RATE_LIMIT_PAUSE_MS, reachOf, withSignals } from './worker-parts.js'

/** The agent of a plain program. It is the same for all, so that a changed command goes on with its attempts. */
const PROGRAM_NAME = 'worker'

/** `pleach work --ready`. The first signal lets the running steps end, and a second one ends them. */
export async function runPlan(given: Target, request: PlanRequest): Promise<PlanReport> {
  const { into, remote, review, tell } = request
  const agent = fromAnyFolder(request.agent)
  const client = HEADLESS_NAMES.find((name) => name === review.toLowerCase())
  const reviewer = client && { client, args: [] }

  dropRepositoryVariables(process.env)
  // Before anything is made: the target branch, the store or an agent.
  for (const one of [agent, reviewer ?? []].flat()) requireAgent(one, reachOf(given, undefined))
  const repository = await systemGit().open({ folder: resolve(given.project ?? '.'), into, remote })

  const isNameless = 'command' in agent && given.as === undefined && !remoteOf(given)
  const target = isNameless ? { ...given, as: PROGRAM_NAME } : given
  const { workspace, env } = await openFor(target, agent)
  const text = 'Stopping once the running steps have ended. A second signal ends them now.'
  try {
    const reviewing = reviewer && (await ownReviewer(target, reviewer, env))
    return await withSignals(
      () => tell({ type: 'notice', text }),
      (signals) =>
        workOnPlan({
          ...request,
          ...reviewing,
          ...signals,
          call: workspace.call,
          repository,
          agent,
          env: withOwnName(env),
          reach: reachOf(target, env.PLEACH_STORE),
          pauseMs: RATE_LIMIT_PAUSE_MS,
          onFault: logFault,
        }),
    )
  } finally {
    await workspace.close()
  }
}

/** The program runs in a worktree, which need not have the file that a relative path names here. */
function fromAnyFolder(agent: Agent): Agent {
  if ('client' in agent) return agent
  const [program = '', ...args] = agent.command
  return { command: [/[\\/]/.test(program) ? resolve(program) : program, ...args] }
}

/** A client reviews under its own name, or as `claude-reviewer` where that name is the author's. */
async function ownReviewer(
  target: Target,
  agent: Extract<Agent, { client: unknown }>,
  env: Readonly<Record<string, string>>,
): Promise<Pick<PlanOptions, 'review' | 'reviewer'>> {
  const isAuthor = foldText(env.PLEACH_AS ?? '') === agent.client
  const review = isAuthor ? `${agent.client}-reviewer` : agent.client
  // On a server, only an operator adds agents, and the one token that we have is the author's.
  if (remoteOf(target)) return { review, reviewer: { agent, env: withOwnName(env) } }

  const workspace = openAsAgent(target, review)
  await workspace.open().finally(() => workspace.close())
  return { review, reviewer: { agent, env: withOwnName({ ...env, PLEACH_AS: review }) } }
}
