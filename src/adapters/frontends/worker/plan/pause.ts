import type { PlanEvent } from '../../kit/plan-terms.js'
import { nap, pauseAfter } from '../patience.js'

type Pausable = Extract<PlanEvent, { type: 'paused' }>['what']

export interface Cause {
  readonly what: Pausable
  /** Whole sentences. */
  readonly why: string
  /** Waiting alone will not end it. */
  readonly needsPerson: boolean
}

/** Keeps work from being taken while all of it would fail for the same cause. */
export class Pause {
  /** The pauses since a step last went well. */
  private times = 0
  private until = 0
  cause: Cause | undefined

  constructor(
    private readonly firstMs: number,
    private readonly tell: (event: PlanEvent) => void,
  ) {}

  /** Lanes that meet the same limit at once make one pause. */
  begin(cause: Cause): void {
    if (this.cause) return
    this.cause = cause
    this.until = performance.now() + pauseAfter(++this.times, this.firstMs)
    this.tell({ type: 'paused', what: cause.what, why: cause.why })
  }

  async waitOut(signal: AbortSignal): Promise<void> {
    const { cause } = this
    if (!cause) return

    const left = Math.max(0, this.until - performance.now())
    this.tell({ type: 'notice', text: `Trying again in ${Math.ceil(left / 1000)} s.` })
    await nap(left, signal)
    if (signal.aborted) return
    this.cause = undefined
    this.tell({ type: 'resumed', what: cause.what })
  }

  wentWell(): void {
    if (!this.cause) this.times = 0
  }
}
