import { actors } from '../actors/actors.js'
import { PleachError } from '../commands/refusal.js'
import type { Services, WriteScope } from '../commands/scope.js'
import { route } from '../dispatch/routing.js'
import { integer, text } from '../storage/columns.js'
import { defineTable, type RowOf } from '../storage/table.js'
import { quoted } from '../text/words.js'
import { addPost, notify, requireOpenTopic } from '../topics/posting.js'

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
  indexes: { due: ['next_at'], topic: ['topic_id'] },
})

export type CronJob = RowOf<typeof cronJobs>

export async function nextTime(
  { calendar }: Services,
  { schedule, timezone }: Pick<CronJob, 'schedule' | 'timezone'>,
  after: number,
): Promise<number | undefined> {
  try {
    return await calendar.next(schedule, timezone, after)
  } catch (error) {
    if (!(error instanceof RangeError)) throw error
    throw new PleachError(
      'invalid',
      `The schedule ${quoted(schedule)} in ${quoted(timezone)} cannot be read: ${quoted(error.message, 200)}. Write it like "0 9 * * 1-5", in a zone like Europe/Berlin.`,
    )
  }
}

/** The message and the next time are one transaction, so a tick fires once, and missed ones as one. */
export async function fireCronJob(system: WriteScope, job: CronJob): Promise<void> {
  const { tx, now, services } = system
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
  } else if (problem !== job.problem) {
    await notify(scope, [scope.actor], `Cron job ${job.id} could not post. ${problem}`)
  }

  const next_at = await nextTime(services, job, now)
  await (next_at === undefined
    ? cronJobs.delete(tx, [job])
    : cronJobs.update(tx, [{ id: job.id, next_at, last_at: now, problem }]))
}
