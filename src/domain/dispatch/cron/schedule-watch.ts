import type { Reader, Writer } from '../../../ports/index.js'
import type { OutsideScope, Scope } from '../../core/index.js'
import type { Schedule } from './next-time.js'
import { broughtForward, SKEW_MS } from './wrong-clocks.js'

/** A check computes every schedule, which is too slow for each tick. */
const LOOK_EVERY_MS = 30_000

export interface Scheduled {
  readonly schedule: Schedule
  readonly dueAt: number
  /** Does nothing if another process has changed it meanwhile. */
  readonly moveTo: (tx: Writer, time: number) => Promise<void>
}

/** Reschedules the cron jobs or triggers that were postponed by a clock that ran ahead. */
export class ScheduleWatch {
  private lookedAt = -Infinity

  constructor(
    private readonly system: OutsideScope,
    private readonly plannedAfter: (tx: Reader, time: number) => Promise<Scheduled[]>,
  ) {}

  /** Now, if `look` has a schedule to check; or else never. */
  async dueAt({ tx, now }: Scope): Promise<number> {
    if (this.hasJustLooked(now)) return Infinity
    if ((await this.plannedAfter(tx, now + SKEW_MS)).length > 0) return now

    this.lookedAt = now
    return Infinity
  }

  async look(): Promise<void> {
    const { system } = this
    const now = system.services.clock.now()
    if (this.hasJustLooked(now)) return

    const planned = await system.read(({ tx }) => this.plannedAfter(tx, now + SKEW_MS))
    for (const { schedule, dueAt, moveTo } of planned) {
      const time = await broughtForward(system.services, schedule, dueAt, now)
      if (time !== undefined) await system.write(({ tx }) => moveTo(tx, time))
    }
    this.lookedAt = now
  }

  private hasJustLooked(now: number): boolean {
    return Math.abs(now - this.lookedAt) < LOOK_EVERY_MS
  }
}
