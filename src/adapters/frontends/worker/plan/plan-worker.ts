import type { NoAttempt, Standing, Taken } from '../../../../domain/attempts/index.js'
import { RANGES } from '../../../../domain/core/index.js'
import type { PlanReport } from '../../kit/plan-terms.js'
import { nap, patiently } from '../patience.js'
import { Lander, type Obstacle } from './landing.js'
import { runLane } from './lane.js'
import { Lease } from './lease.js'
import type { Plan } from './options.js'

/** While draining, it looks this often at what the store cannot know: whether landing is stuck. */
const DRAIN_WAIT_SECONDS = 2

/** Nothing tells us when a checkout is clean again, or a remote is back. The waits double. */
const LANDING_RETRY_MS = { first: 500, longest: 15_000 }

/** How long a worker that ends waits for a store that is away, to say where the tasks stand. */
const STANDING_MS = 2000

interface Running {
  readonly lease: Lease
  readonly ended: Promise<void>
}

/** Fills the lanes, and lands what they finish. It is only a client of the `attempt_*` commands. */
export class PlanWorker {
  private readonly lanes = new Map<number, Running>()
  /** Its reason is the error with which the worker ends. */
  private readonly halt = new AbortController()
  /** No lane will bring anything more to land. */
  private readonly drained = new AbortController()
  private readonly stop: AbortSignal
  private readonly plan: Plan
  private readonly lander: Lander
  private obstacle: Obstacle | undefined

  constructor(plan: Plan) {
    this.stop = AbortSignal.any([plan.stop, this.halt.signal])
    this.plan = { ...plan, stop: this.stop }
    this.lander = new Lander(this.plan)
  }

  async run(): Promise<Pick<PlanReport, 'end' | 'paused' | 'standing'>> {
    const halt = (error: unknown) => this.halt.abort(error)
    await Promise.all([
      this.fillLanes()
        .catch(halt)
        .then(() => Promise.all(this.endings()))
        .then(() => this.drained.abort()),
      this.landAll().catch(halt),
    ])
    this.halt.signal.throwIfAborted()

    return {
      end: this.stop.aborted ? 'stopped' : 'drained',
      paused: [this.plan.pause.cause, this.obstacle].flatMap((cause) => cause?.why ?? []),
      standing: await this.standing(),
    }
  }

  /** One wait serves all the free lanes, so a change wakes the worker once. */
  private async fillLanes(): Promise<void> {
    const { drain, parallel, pause } = this.plan
    const wait = drain ? DRAIN_WAIT_SECONDS : RANGES.waitSeconds.most

    while (!this.stop.aborted) {
      if (drain && pause.cause?.needsPerson) return
      if (pause.cause) await pause.waitOut(this.stop)
      else if (this.lanes.size >= parallel) await Promise.race(this.endings())
      else {
        const wasIdle = this.lanes.size === 0
        const next = await this.next('work', wait, this.stop)
        if (next?.attempt) this.start(next)
        else if (next && drain && this.isStuck(next.standing)) {
          if (wasIdle) return
          if (this.lanes.size > 0) await Promise.race(this.endings())
        }
      }
    }
  }

  private isStuck({ can_move, running }: Standing): boolean {
    return !can_move || (this.obstacle?.needsPerson === true && running.count === 0)
  }

  private start(taken: Taken): void {
    let lane = 1
    while (this.lanes.has(lane)) lane++

    // An attempt can come back before the lane that had it has finished with its worktree.
    const before = [...this.lanes.values()].filter(
      ({ lease }) => lease.attempt.id === taken.attempt.id,
    )
    const lease = new Lease(this.plan, lane, taken)
    const ended = Promise.all(before.map((running) => running.ended))
      .then(() => runLane(this.plan, lease))
      .catch((error: unknown) => this.halt.abort(error))
      .finally(() => {
        this.letGo(lease)
        this.lanes.delete(lane)
      })
    this.lanes.set(lane, { lease, ended })
  }

  private letGo(lease: Lease): void {
    lease.end()
    if (lease.attempt.ended_at) this.plan.passed.delete(lease.attempt.id)
    if (lease.attempt.ended_at && !lease.isTakenOver) this.plan.leftovers.remove(lease.attempt)
  }

  private endings(): Promise<void>[] {
    return [...this.lanes.values()].map(({ ended }) => ended)
  }

  private async landAll(): Promise<void> {
    const over = AbortSignal.any([this.stop, this.drained.signal])
    let retryMs = 0

    while (!this.stop.aborted) {
      const isLast = this.drained.signal.aborted
      const next = isLast
        ? await this.next('landing', 0, this.stop)
        : await this.next('landing', this.obstacle ? 0 : RANGES.waitSeconds.most, over)
      if (next?.attempt) await this.landOne(next)
      else if (next) this.noteObstacle(undefined)

      if (isLast && (!next?.attempt || this.obstacle?.needsPerson)) return
      const { first, longest } = LANDING_RETRY_MS
      retryMs = this.obstacle ? Math.min(retryMs * 2 || first, longest) : 0
      if (this.obstacle) await nap(retryMs, isLast ? this.stop : over)
    }
  }

  private async landOne(taken: Taken): Promise<void> {
    const lease = new Lease(this.plan, 'landing', taken, { isQuiet: this.obstacle !== undefined })
    try {
      const obstacle = await this.lander.land(lease)
      if (!obstacle) lease.isQuiet = false
      this.noteObstacle(obstacle)
    } finally {
      this.letGo(lease)
    }
  }

  private noteObstacle(obstacle: Obstacle | undefined): void {
    const before = this.obstacle
    this.obstacle = obstacle
    if (obstacle?.why === before?.why) return
    this.plan.tell(
      obstacle
        ? { type: 'paused', what: 'landing', why: obstacle.why }
        : { type: 'resumed', what: 'landing' },
    )
  }

  private next(
    take: 'work' | 'landing' | 'none',
    wait: number,
    signal: AbortSignal,
  ): Promise<Taken | NoAttempt | undefined> {
    const { call, asked, drain, tell } = this.plan
    const ask = () => {
      const holding = [...this.lanes.values()].map(({ lease }) => lease.token)
      const args = { ...asked, take, wait, holding, drain: drain && take === 'work' }
      return call('attempt_next', args, { signal })
    }
    // Both loops meet a store that is away, and one of them says so.
    const say = (text: string) =>
      take === 'landing' && !signal.aborted && tell({ type: 'notice', text })
    return patiently(ask, signal, say)
  }

  private async standing(): Promise<Standing | undefined> {
    const next = await this.next('none', 0, AbortSignal.timeout(STANDING_MS))
    return next?.attempt === null ? next.standing : undefined
  }
}
