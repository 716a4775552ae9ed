import type { HandedAttempt, Taken } from '../../../../domain/attempts/index.js'
import { LIMITS, shorten } from '../../../../domain/core/index.js'
import { type AttemptName, PleachError } from '../../../../ports/index.js'
import type { Ending, Lane, PlanTask, Step } from '../../kit/plan-terms.js'
import { type Heartbeats, patiently, startHeartbeats } from '../patience.js'
import { endMarked } from '../process-family.js'
import { nameOf } from './leftovers.js'
import type { ArgsFor, PlanOptions } from './options.js'

export type Report = Omit<ArgsFor<'attempt_report'>, 'id' | 'token' | 'log'>

const LOG_CUT = '[Some lines are left out.]\n'

/** For this part of a lease after its renewal, nobody can have taken it over. */
const SURE_PART = 0.75

/** The attempt is another worker's by now, and so is its worktree. */
export class TakenOver extends Error {}

/** An attempt while this worker holds it: its heartbeats, its log and its reports. */
export class Lease {
  attempt: HandedAttempt
  readonly token: string
  /** Ends the running program: the lease is lost, or the worker is being ended. */
  readonly signal: AbortSignal
  /** Until a report ends the lease. */
  isHeld = true
  isTakenOver = false
  /** For a try that will probably meet an obstacle which has been told already. */
  isQuiet: boolean
  private lastOutcome: Report['outcome'] | undefined
  private readonly beats: Heartbeats
  private beating: Promise<unknown> | undefined
  private isReporting = false
  private unsent = ''
  /** By the wall clock, which goes on while the machine sleeps. */
  private renewedAt = Date.now()
  private readonly refused = new AbortController()

  constructor(
    private readonly options: PlanOptions,
    private readonly lane: Lane,
    { attempt, token, taken_over }: Taken,
    { isQuiet = false } = {},
  ) {
    this.isQuiet = isQuiet
    this.attempt = attempt
    this.token = token
    this.beats = startHeartbeats(() => this.beat(), options.leaseMs, options.onFault)
    this.signal = AbortSignal.any([this.beats.lost, this.refused.signal, options.kill])
    // A worker that is frozen has lost its lease, but its programs go on.
    if (taken_over) endMarked(this.mark)
  }

  get task(): PlanTask {
    const { creative_id: id, title, round } = this.attempt
    return { id, title, round }
  }

  /** The variables of every program that runs for it. */
  get env(): Record<string, string> {
    return { PLEACH_CREATIVE: String(this.attempt.creative_id), PLEACH_TASK: '', [this.mark]: '1' }
  }

  get name(): AttemptName {
    return nameOf(this.attempt)
  }

  private get mark(): string {
    const { attempt, began } = this.name
    return `pleach_attempt_${attempt}_${began}`
  }

  begin(step: Step, why?: string): void {
    if (this.isQuiet) return
    this.keep(`--- Round ${this.attempt.round}: ${step}\n`)
    this.options.tell({ type: 'step', lane: this.lane, task: this.task, step, why })
  }

  /** Takes whole lines, without secrets. */
  readonly log = (text: string): void => {
    this.options.tell({ type: 'log', lane: this.lane, task: this.task, text })
    this.keep(`${text}\n`)
  }

  /**
   * Comes before whatever touches the worktree or the target. The store is asked only if the lease
   * may have run out, as after a freeze. An attempt that was abandoned is still ours to save.
   */
  async requireOurs(): Promise<void> {
    const isSure = () => Date.now() - this.renewedAt < this.options.leaseMs * SURE_PART
    try {
      // A heartbeat that is under way may be from before the freeze.
      if (!isSure()) await this.beating?.catch(() => undefined)
      if (!isSure()) await this.patiently(() => this.beat())
    } catch (error) {
      if (!isRefused(error)) throw error
      this.refused.abort()
    }
    if (this.isTakenOver) throw new TakenOver()
  }

  /** Does something in git, if the attempt is still ours, and waits for a remote that is away. */
  inGit<T>(work: () => Promise<T>): Promise<T> {
    return this.patiently(async () => {
      await this.requireOurs()
      return work()
    })
  }

  /** Waits for a store or remote that is away, until the worker is being ended. */
  async patiently<T>(work: () => Promise<T>): Promise<T> {
    const { kill, tell } = this.options
    const boxed = async () => ({ value: await work() })
    const done = await patiently(boxed, kill, (text) => tell({ type: 'notice', text }))
    return (done ?? (await boxed())).value
  }

  async report(report: Report): Promise<void> {
    // A heartbeat that arrived after the report would be refused, and its lines lost.
    this.isReporting = true
    await this.beating?.catch(() => undefined)
    const args = { ...report, id: this.attempt.id, token: this.token, log: this.takeLog() }
    const sentAt = Date.now()
    const answer = await this.patiently(() => this.options.call('attempt_report', args)).finally(
      () => (this.isReporting = false),
    )

    this.isHeld = answer.held
    this.lastOutcome = report.outcome
    if (this.isHeld) this.renewedAt = sentAt
    this.attempt = { ...answer.attempt, title: answer.attempt.title || this.task.title }
  }

  /** Leaves the attempt in its stage, for whoever takes it next. It uses no round. */
  release(why: string, more?: Partial<Report>): Promise<void> {
    return this.report({ ...more, outcome: 'released', why: shorten(why, LIMITS.reason.max) })
  }

  /** Why a step that was cut short is released. */
  get interruption(): string {
    return this.options.stop.aborted ? 'Its worker was stopped.' : 'Its worker lost the lease.'
  }

  end(): void {
    this.beats.stop()
    if (this.isQuiet) return
    const { lane, task } = this
    this.options.tell({ type: 'ended', lane, task, ...this.ending() })
  }

  private ending(): { ending: Ending; why?: string } {
    const { stage, why, feedback } = this.attempt
    if (this.isTakenOver) return { ending: 'lost', why: 'Another has taken it over.' }
    if (stage === 'landed' || stage === 'asking') return { ending: stage }
    if (stage === 'failed') return { ending: 'failed', why }
    if (stage === 'abandoned') return { ending: 'lost', why }
    if (this.lastOutcome === undefined) return { ending: 'lost' }
    if (this.lastOutcome === 'released')
      return { ending: 'released', why: why ?? this.interruption }
    if (stage === 'in_review') return { ending: 'in_review', why }
    if (stage === 'landing') return { ending: 'queued' }
    return { ending: 'sent_back', why: setbackText(feedback) }
  }

  private beat(): Promise<unknown> {
    if (this.isReporting || !this.isHeld) return Promise.resolve()
    this.beating ??= this.sendBeat().finally(() => (this.beating = undefined))
    return this.beating
  }

  private async sendBeat(): Promise<void> {
    const log = this.takeLog()
    try {
      const args = { id: this.attempt.id, token: this.token, log }
      const sentAt = Date.now()
      await this.options.call('attempt_heartbeat', args)
      this.renewedAt = sentAt
    } catch (error) {
      if (isRefused(error)) this.isTakenOver = error.details?.stage !== 'abandoned'
      const since = this.unsent
      this.unsent = log ?? ''
      this.keep(since)
      throw error
    }
  }

  private takeLog(): string | undefined {
    const log = this.unsent.toWellFormed()
    this.unsent = ''
    return log || undefined
  }

  private keep(text: string): void {
    this.unsent += text
    const { max } = LIMITS.logChunk
    // By half, so that a flood does not copy the whole text for each line.
    if (this.unsent.length > max) this.unsent = LOG_CUT + this.unsent.slice(-max / 2)
  }
}

function isRefused(error: unknown): error is PleachError {
  return error instanceof PleachError && error.code === 'conflict'
}

/** What sent the work back, in a line. */
export function setbackText(feedback: HandedAttempt['feedback']): string | undefined {
  switch (feedback?.kind) {
    case 'agent_failed':
      return feedback.text
    case 'check':
      return 'The check failed.'
    case 'merged_check':
      return 'The check failed once the target was merged in.'
    case 'conflict':
      return `It conflicts with the target in ${feedback.text.replaceAll('\n', ', ')}.`
    case 'review':
      return `The review says: ${feedback.text}`
    case undefined:
      return undefined
  }
}
