import type { Reader } from '../../ports/index.js'
import type { OutsideScope } from '../commands/command.js'
import { readTrigger } from '../entities/definitions.js'
import { entities, entityVersions } from '../entities/entities.js'
import { cronJobs } from '../schedules/cron-jobs.js'
import type { Schedule } from '../schedules/next-time.js'
import { broughtForward, SKEW_MS } from '../schedules/wrong-clocks.js'
import { byId } from '../storage/collections.js'

/** A look works out every schedule, which is too much for each tick. */
const LOOK_EVERY_MS = 30_000

interface Planned {
  readonly kind: 'job' | 'trigger'
  readonly id: number
  readonly schedule: Schedule
  readonly dueAt: number
}

/** Brings back the cron jobs and triggers that a clock which was ahead has put off. */
export class ScheduleWatch {
  private lookedAt = -Infinity

  async look(outside: OutsideScope): Promise<void> {
    const now = outside.services.clock.now()
    if (Math.abs(now - this.lookedAt) < LOOK_EVERY_MS) return

    for (const planned of await outside.read(({ tx }) => plannedAfter(tx, now + SKEW_MS))) {
      const time = await broughtForward(outside.services, planned.schedule, planned.dueAt, now)
      if (time !== undefined) await reschedule(outside, planned, time)
    }
    this.lookedAt = now
  }
}

async function plannedAfter(tx: Reader, time: number): Promise<Planned[]> {
  const jobs = await cronJobs.find(tx, { index: 'due', gt: [time] })
  const triggers = await entities.find(tx, { index: 'event', equal: ['cron'], gt: [time] })
  const versionIds = triggers.map((entity) => entity.version_id)
  const versions = byId(await entityVersions.get(tx, versionIds))

  return [
    ...jobs.map((job): Planned => ({ kind: 'job', id: job.id, schedule: job, dueAt: job.next_at })),
    ...triggers.flatMap(({ id, version_id, due_at }): Planned[] => {
      const schedule = readTrigger(versions.get(version_id)?.content ?? '')
      return schedule?.on === 'cron' ? [{ kind: 'trigger', id, schedule, dueAt: due_at }] : []
    }),
  ]
}

/** Unless another process has changed it meanwhile. */
function reschedule(outside: OutsideScope, planned: Planned, time: number): Promise<void> {
  const { kind, id, dueAt } = planned
  return outside.write(async ({ tx }) => {
    if (kind === 'job' && (await cronJobs.getOne(tx, id))?.next_at === dueAt)
      await cronJobs.update(tx, [{ id, next_at: time }])
    if (kind === 'trigger' && (await entities.getOne(tx, id))?.due_at === dueAt)
      await entities.update(tx, [{ id, due_at: time }])
  })
}
