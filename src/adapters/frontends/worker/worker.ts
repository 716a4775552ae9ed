import { setTimeout as sleep } from 'node:timers/promises'
import { type FaultListener, RANGES } from '../../../domain/core/index.js'
import { type HandedTurn, turnText } from '../../../domain/dispatch/index.js'
import { reportedRefusal, type Workspace } from '../../../domain/workspace/index.js'
import { PleachError } from '../../../ports/index.js'
import type { WorkerReport, WorkerRequest } from '../kit/worker-terms.js'
import { requireProgram } from './process.js'
import { type Outcome, runProgram } from './program.js'

const RETRY_MS = 1000

/** A cancel is noticed at the next heartbeat. */
const LONGEST_BEAT_MS = 1000

const DRAIN_WAIT_SECONDS = 0.2

export interface WorkerOptions extends WorkerRequest {
  /** Given to the program, beside `PLEACH_TASK`. */
  readonly env: Readonly<Record<string, string>>
  /** Takes the secrets of its environment out of a text. */
  readonly redact: (text: string) => string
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

  constructor(
    private readonly call: Workspace['call'],
    private readonly options: WorkerOptions,
  ) {}

  async run(): Promise<WorkerReport> {
    const { command, drain, stop } = this.options
    requireProgram(command)
    const { actor } = await this.call('whoami')

    try {
      for (let wait = 0; !stop.aborted;) {
        const wasIdle = this.running.size === 0
        const turn = await this.next(wait)
        if (turn) this.start(turn)
        else if (drain && wasIdle && (await this.patiently(() => this.isDrained(actor.id), stop)))
          break

        wait = drain ? DRAIN_WAIT_SECONDS : RANGES.waitSeconds.most
        await this.waitForRoom()
      }
    } finally {
      await Promise.all(this.running)
    }
    return this.report
  }

  private async next(wait: number): Promise<HandedTurn | undefined> {
    const { leaseMs, maxChars, stop } = this.options
    const args = { wait, lease: leaseMs / 1000, max_chars: maxChars }
    const answer = await this.patiently(() => this.call('task_next', args, { signal: stop }), stop)
    return answer?.task_id ? answer : undefined
  }

  /** Ticks meanwhile: `task_next` does the timed work, but a full worker does not call it. */
  private async waitForRoom(): Promise<void> {
    const isFull = () => this.running.size >= this.options.parallel
    while (isFull()) {
      await Promise.race([...this.running, sleep(RETRY_MS, undefined, { ref: false })])
      if (isFull()) await this.call('tick').catch(this.options.onFault)
    }
  }

  private start(turn: HandedTurn): void {
    const ended: Promise<void> = this.runTurn(turn).finally(() => this.running.delete(ended))
    this.running.add(ended)
  }

  private async runTurn(turn: HandedTurn): Promise<void> {
    const { command, env, timeoutMs, kill, leaseMs } = this.options
    const { task_id, topic_id } = turn
    const lost = new AbortController()
    const signal = AbortSignal.any([lost.signal, kill])
    const beat = () =>
      this.call('task_heartbeat', { task_id }).catch((error: unknown) => {
        if (!isTemporary(reportedRefusal(error, this.options.onFault))) lost.abort()
      })
    const beats = setInterval(() => void beat(), Math.min(LONGEST_BEAT_MS, leaseMs / 3))

    try {
      const input = `${turnText(turn)}\n\n## How to reply\n\nWhat you print is posted as your reply. To wake another agent, @mention it.\n`
      const outcome = await runProgram({
        command,
        input,
        env: { ...env, PLEACH_TASK: String(task_id) },
        redact: this.options.redact,
        timeoutMs,
        signal,
      })
      const status = signal.aborted ? 'lost' : await this.finish(task_id, outcome)
      this.report[status] += 1
      this.options.log(`Turn ${task_id} in topic ${topic_id}: ${endingText(status, outcome)}`)
    } finally {
      clearInterval(beats)
    }
  }

  private async finish(task_id: number, outcome: Outcome): Promise<keyof WorkerReport> {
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

  /** Retries while the store is unavailable. */
  private async patiently<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T | undefined> {
    for (let attempt = 0; !signal.aborted; attempt++) {
      try {
        return await work()
      } catch (error) {
        if (!isTemporary(error)) throw error
        if (attempt === 0) this.options.log(`${error.message} Waiting for it.`)
      }
      await sleep(RETRY_MS)
    }
    return undefined
  }
}

function endingText(status: keyof WorkerReport, outcome: Outcome): string {
  if (status === 'lost') return 'cancelled, lapsed or stopped, so nothing was posted'
  return 'error' in outcome ? `failed. ${outcome.error}` : status
}

function isTemporary(error: unknown): error is PleachError {
  return error instanceof PleachError && error.code === 'unavailable'
}
