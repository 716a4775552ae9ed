import { PleachError, type Reader, StoreError } from '../../../ports/index.js'
import { actors } from '../../access/index.js'
import {
  defineTable,
  integer,
  type OutsideScope,
  type RowOf,
  text,
  type WriteScope,
} from '../../core/index.js'
import { addPost, notify, requireOpenTopic } from '../../topics/index.js'
import { route } from '../queue/routing.js'
import { nextTime, RETRY_MS } from './next-time.js'
import type { Scheduled } from './schedule-watch.js'
import { putBack } from './wrong-clocks.js'

export const cronJobs = defineTable('cron_jobs', {
  columns: {
    topic_id: integer,
    schedule: text,
    timezone: text,
    content: text,
    next_at: integer,
    last_at: integer,
    /** Why it could not post the last time; empty if it could. */
    problem: text,
    created_by: integer,
    created_at: integer,
  },
  indexes: { due: ['next_at'], topic: ['topic_id'], creator: ['created_by'] },
})

export type CronJob = RowOf<typeof cronJobs>

export async function jobsAfter(reader: Reader, after: number): Promise<Scheduled[]> {
  const jobs = await cronJobs.find(reader, { index: 'due', gt: [after] })
  return jobs.map(({ id, next_at, ...schedule }) => ({
    schedule,
    dueAt: next_at,
    async moveTo(tx, time) {
      if ((await cronJobs.getOne(tx, id))?.next_at === next_at)
        await cronJobs.update(tx, [{ id, next_at: time }])
    },
  }))
}

/** Fires the job if it is still due. One that fails is postponed, so that it stops nothing else. */
export async function fireIfDue(outside: OutsideScope, id: number): Promise<boolean> {
  const whileDue = <T>(body: (scope: WriteScope, job: CronJob) => Promise<T>) =>
    outside.write(async (scope) => {
      const job = await cronJobs.getOne(scope.tx, id)
      return job && job.next_at <= scope.now ? body(scope, job) : undefined
    })

  try {
    return (await whileDue(fireCronJob)) ?? false
  } catch (error) {
    const { onFault } = outside.services
    onFault?.(error)

    const isExplained = error instanceof PleachError || error instanceof StoreError
    const problem = isExplained ? error.message : 'It failed unexpectedly. Run: pleach doctor'
    // If the fault is the store's and not the job's, this write fails too.
    const job = await whileDue(async ({ tx, now }, due) => {
      await cronJobs.update(tx, [{ id, next_at: now + RETRY_MS, problem }])
      return due
    })
    // The same damage may stop the notice, and then the job's row alone tells of it.
    if (job)
      await outside
        .write((scope) => report(scope, job, problem))
        .catch((cause: unknown) => onFault?.(cause))
    return false
  }
}

async function report(scope: WriteScope, job: CronJob, problem: string): Promise<void> {
  if (problem === job.problem) return
  const creator = await actors.get(scope.tx, [job.created_by])
  await notify(scope, creator, `Cron job ${job.id} could not post. ${problem}`)
}

/**
 * The message and the next time are one transaction, so a job fires once when due, and once for all
 * the times it missed.
 */
async function fireCronJob(system: WriteScope, job: CronJob): Promise<boolean> {
  const { tx, now, services } = system
  const times = { dueAt: job.next_at, lastAt: job.last_at || job.created_at }
  const later = await putBack(services, job, times, now)
  if (later !== undefined) {
    await cronJobs.update(tx, [{ id: job.id, next_at: later }])
    return false
  }

  const scope = { ...system, actor: await actors.getKnown(tx, job.created_by) }
  const seen = await requireOpenTopic(scope, job.topic_id).catch((error: unknown) => {
    if (error instanceof PleachError) return error
    throw error
  })

  const problem = seen instanceof PleachError ? seen.message : ''
  if (!(seen instanceof PleachError)) {
    await route(scope, {
      ...seen,
      ...(await addPost(scope, seen, job)),
      text: job.content,
      hops: 0,
    })
  } else {
    await report(scope, job, problem)
  }

  const next_at = await nextTime(services, job, now)
  await (next_at === undefined
    ? cronJobs.delete(tx, [job])
    : cronJobs.update(tx, [{ id: job.id, next_at, last_at: now, problem }]))
  return true
}
