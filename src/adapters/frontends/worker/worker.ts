import { setTimeout as sleep } from 'node:timers/promises'
import { type FaultListener, RANGES } from '../../../domain/core/index.js'
import type { HandedTurn } from '../../../domain/dispatch/index.js'
import { reportedRefusal, type Workspace } from '../../../domain/workspace/index.js'
import { PleachError } from '../../../ports/index.js'
import type { Agent, WorkerReport, WorkerRequest } from '../kit/worker-terms.js'
import type { AgentResult } from './agents/agent.js'
import { CLIENTS, requireAgent } from './agents/run-agent.js'
import { addUsage } from './agents/usage.js'
import { Answerer, type AnswererOptions } from './answerer.js'
import { patiently, RETRY_MS, startHeartbeats } from './patience.js'
import {
  type Ending,
  endingText,
  errorsText,
  type Outcome,
  outcomeOf,
  sentences,
} from './turn-texts.js'

const DRAIN_WAIT_SECONDS = 0.2

export interface WorkerOptions extends WorkerRequest, AnswererOptions {
  /** Take no more turns. */
  readonly stop: AbortSignal
  /** End the running programs too. Their turns lapse, and run again. */
  readonly kill: AbortSignal
  readonly onFault: FaultListener
}

/** Makes a program an agent. It is only a client of the `task_*` commands. */
export class Worker {
  private readonly running = new Set<Promise<void>>()
  private readonly report: WorkerReport = { done: 0, failed: 0, lost: 0 }
  /** Its reason is the error with which the worker ends. */
  private readonly halt = new AbortController()
  private readonly stop: AbortSignal

  constructor(
    private readonly call: Workspace['call'],
    private readonly options: WorkerOptions,
  ) {
    this.stop = AbortSignal.any([options.stop, this.halt.signal])
  }

  async run(): Promise<WorkerReport> {
    const { stop } = this
    const { agent, reach, drain } = this.options
    requireAgent(agent, reach)
    const { actor, environment } = await this.call('whoami')
    const answerer = new Answerer(this.options, { actor, environment })
    if (!drain)
      this.options.log(`${actor.name} is waiting. Mention @${actor.name} to give it a turn.`)

    try {
      for (let wait = 0; !stop.aborted;) {
        const wasIdle = this.running.size === 0
        const turn = await this.next(wait)
        if (turn) this.start(turn, answerer)
        else if (drain && wasIdle && (await this.patiently(() => this.isDrained(actor.id), stop)))
          break

        wait = drain ? DRAIN_WAIT_SECONDS : RANGES.waitSeconds.most
        await this.waitForRoom(answerer)
      }
    } finally {
      await Promise.all(this.running)
    }
    this.halt.signal.throwIfAborted()
    return this.report
  }

  private async next(wait: number): Promise<HandedTurn | undefined> {
    const { stop } = this
    const { leaseMs, maxChars } = this.options
    const args = { wait, lease: leaseMs / 1000, max_chars: maxChars }
    const answer = await this.patiently(() => this.call('task_next', args, { signal: stop }), stop)
    return answer?.task_id ? answer : undefined
  }

  /** Ticks meanwhile: `task_next` does the timed work, but a full worker does not call it. */
  private async waitForRoom(answerer: Answerer): Promise<void> {
    const isFull = () => this.running.size >= this.options.parallel || answerer.isLimited
    while (isFull() && this.running.size > 0) {
      await Promise.race([...this.running, sleep(RETRY_MS, undefined, { ref: false })])
      if (isFull()) await this.call('tick').catch(this.options.onFault)
    }
  }

  private start(turn: HandedTurn, answerer: Answerer): void {
    const ended: Promise<void> = this.runTurn(turn, answerer)
      .catch((error: unknown) => this.halt.abort(error))
      .finally(() => this.running.delete(ended))
    this.running.add(ended)
  }

  private async runTurn(turn: HandedTurn, answerer: Answerer): Promise<void> {
    const { agent, kill, leaseMs, log } = this.options
    const { task_id, topic_id } = turn
    const beat = () => this.call('task_heartbeat', { task_id })
    const beats = startHeartbeats(beat, leaseMs, this.options.onFault)
    const signal = AbortSignal.any([beats.lost, kill])

    try {
      if ('client' in agent) log(`Turn ${task_id} in topic ${topic_id}: started`)
      const result = await answerer.answer(turn, signal, this.stop)
      const outcome = outcomeOf(result, agent)
      // Not the turn's fault, so it is left to lapse and run again.
      const isLeft = result.failure !== undefined && result.failure.kind !== 'other'
      const ending = signal.aborted || isLeft ? 'lost' : await this.finish(task_id, outcome)
      this.count(ending, result)
      log(`Turn ${task_id} in topic ${topic_id}: ${endingText(ending, outcome, result)}`)
      requireUsable(agent, result)
    } finally {
      beats.stop()
    }
  }

  private count(ending: Ending, { usage, denied }: AgentResult): void {
    const { report } = this
    report[ending] += 1
    if (denied.length > 0) report.denied = (report.denied ?? 0) + denied.length
    if (usage) report.usage = addUsage(report.usage, usage)
  }

  private async finish(task_id: number, outcome: Outcome): Promise<Ending> {
    try {
      const answer = await this.patiently(
        () => this.call('task_finish', { task_id, ...outcome }),
        this.options.kill,
      )
      return answer?.status ?? 'lost'
    } catch (error) {
      if (reportedRefusal(error, this.options.onFault).code !== 'conflict')
        this.options.log(`Turn ${task_id} could not be finished: ${String(error)}`)
      return 'lost'
    }
  }

  /**
   * Turns that another worker holds, or that wait behind another agent's, may yet come to this one.
   */
  private async isDrained(agent: number): Promise<boolean> {
    const { tasks: turns } = await this.call('task_list', { agent })
    return turns.length === 0
  }

  private patiently<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T | undefined> {
    return patiently(work, signal, this.options.log)
  }
}

function requireUsable(agent: Agent, { failure, errors }: AgentResult): void {
  if (!failure || !('client' in agent)) return
  const { title, signIn } = CLIENTS[agent.client]
  const stopped = (cause: string, wayOut: string) =>
    sentences(
      `${title} ${cause}, so the worker has stopped, and its turns wait. ${wayOut}, and start it again.`,
      failure.message,
      errorsText(errors),
    )
  if (failure.kind === 'signed-out')
    throw new PleachError('unauthenticated', stopped('is signed out', `Sign in with "${signIn}"`))
  if (failure.kind === 'not-started')
    throw new PleachError(
      'invalid',
      stopped('did not start', 'Check its settings and what follows --'),
    )
}
