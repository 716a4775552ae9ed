import type { HandedTurn } from '../../../domain/dispatch/index.js'
import type { WorkerRequest } from '../kit/worker-terms.js'
import type { AgentResult, Reach } from './agents/agent.js'
import { runAgent, titleOf } from './agents/run-agent.js'
import { addUsage } from './agents/usage.js'
import { nap, pauseAfter } from './patience.js'
import { type KeptSession, Sessions } from './sessions.js'
import { errorsText, promptOf, sentences } from './turn-texts.js'

export interface AnswererOptions extends Pick<
  WorkerRequest,
  'agent' | 'timeoutMs' | 'verbose' | 'log'
> {
  readonly cwd: string
  /** Given to the agent, beside `PLEACH_TASK`. */
  readonly env: Readonly<Record<string, string>>
  readonly reach: Reach
  /** The first wait for a client that is rate-limited. Each further one is twice as long. */
  readonly pauseMs: number
}

export interface Identity {
  readonly actor: { readonly id: number; readonly name: string }
  readonly environment: string
}

/** Has the agent answer turns: in each topic's session, and through a rate limit. */
export class Answerer {
  private readonly sessions: Sessions | undefined
  private readonly limited = new Set<HandedTurn>()

  constructor(
    private readonly options: AnswererOptions,
    private readonly identity: Identity,
  ) {
    const { agent, cwd } = options
    if ('client' in agent)
      this.sessions = new Sessions([identity.environment, identity.actor.id, agent.client, cwd])
  }

  /** While it is, another turn would only meet the same limit. */
  get isLimited(): boolean {
    return this.limited.size > 0
  }

  /** `signal` ends the agent, and `stop` only a wait for it. */
  async answer(turn: HandedTurn, signal: AbortSignal, stop: AbortSignal): Promise<AgentResult> {
    const { agent, log } = this.options
    const giveUp = AbortSignal.any([signal, stop])
    let result = await this.tryOnce(turn, signal)

    for (let times = 1; result.failure?.kind === 'rate-limited'; times++) {
      const wait = pauseAfter(times, this.options.pauseMs)
      this.limited.add(turn)
      const news = `${titleOf(agent)} is rate-limited. Turn ${turn.task_id} is tried again in ${wait / 1000} s, and no other is taken.`
      log(sentences(news, result.failure.message, errorsText(result.errors)))
      await nap(wait, giveUp)
      if (giveUp.aborted) break

      const again = await this.tryOnce(turn, signal)
      result = { ...again, usage: again.usage ? addUsage(result.usage, again.usage) : result.usage }
    }
    this.limited.delete(turn)
    return result
  }

  private async tryOnce(turn: HandedTurn, signal: AbortSignal): Promise<AgentResult> {
    const { agent, cwd, env, reach, timeoutMs, verbose, log } = this.options
    const { name } = this.identity.actor
    const kept = this.sessions?.find(turn)
    const unseen = turn.recent.filter(({ id }) => id > (kept?.seen ?? 0))

    const result = await runAgent({
      agent,
      cwd,
      prompt: promptOf(turn, agent, name),
      resume: kept && {
        session: kept.session,
        prompt: promptOf({ ...turn, recent: unseen }, agent, name),
      },
      env: { ...env, PLEACH_TASK: String(turn.task_id) },
      reach,
      timeoutMs,
      signal,
      onLog: verbose ? (text) => log(text.replace(/^/gm, `[${turn.task_id}] `)) : undefined,
    })

    try {
      this.sessions?.keep(turn, sessionAfter(turn, result, kept))
    } catch (error) {
      log(`The session of turn ${turn.task_id} could not be kept: ${String(error)}`)
    }
    return result
  }
}

/** A session that failed may be the cause, as one that has grown too long is, so it is given up. */
function sessionAfter(
  turn: HandedTurn,
  { session, failure }: AgentResult,
  kept: KeptSession | undefined,
): KeptSession | undefined {
  if (failure?.kind === 'other') return undefined
  if (!session) return kept
  if (failure) return { session, seen: session.id === kept?.session.id ? kept.seen : 0 }
  return { session, seen: turn.messages.at(-1)?.id ?? 0 }
}
