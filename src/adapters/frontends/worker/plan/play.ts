import type { AgentResult, AgentRun } from '../agents/agent.js'
import { CLIENTS, runAgent } from '../agents/run-agent.js'
import { errorsText, sentences } from '../turn-texts.js'
import type { Lease } from './lease.js'
import type { Plan, Player } from './options.js'
import type { Cause } from './pause.js'

/**
 * Runs the agent or the reviewer. With an `excuse`, the run was cut short or the client cannot work
 * at all, so it must use no round.
 */
export async function play(
  plan: Plan,
  lease: Lease,
  what: 'agent' | 'review',
  { agent, env }: Player,
  run: Pick<AgentRun, 'cwd' | 'prompt' | 'resume'>,
): Promise<{ result: AgentResult; excuse?: string }> {
  const result = await runAgent({
    ...run,
    agent,
    env: { ...env, ...lease.env },
    reach: plan.reach,
    mayRun: what === 'agent' ? plan.check : undefined,
    timeoutMs: plan.timeoutMs,
    signal: lease.signal,
    onLog: lease.log,
  })
  if (result.usage) plan.tell({ type: 'used', task: lease.task, usage: result.usage })
  if (lease.signal.aborted) return { result, excuse: lease.interruption }

  const cause = 'client' in agent ? causeOf(CLIENTS[agent.client], result) : undefined
  if (cause) plan.pause.begin({ what, ...cause })
  else plan.pause.wentWell()
  return { result, excuse: cause?.why }
}

function causeOf(
  { title, signIn }: { title: string; signIn: string },
  { failure, errors }: AgentResult,
): Omit<Cause, 'what'> | undefined {
  const because = (news: string) => sentences(news, failure?.message, errorsText(errors))
  switch (failure?.kind) {
    case 'rate-limited':
      return { why: because(`${title} is rate-limited.`), needsPerson: false }
    case 'signed-out':
      return {
        why: because(`${title} is signed out. Sign in with "${signIn}".`),
        needsPerson: true,
      }
    case 'not-started':
      return {
        why: because(`${title} did not start. Check its settings and what follows --.`),
        needsPerson: true,
      }
    case 'other':
    case undefined:
      return undefined
  }
}
