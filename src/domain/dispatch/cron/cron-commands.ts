import { PleachError } from '../../../ports/index.js'
import { actorsById, allows } from '../../access/index.js'
import {
  defineCommand,
  field,
  firstById,
  ifFewer,
  inOrder,
  isoTime,
  onceField,
  present,
  quoted,
  RANGES,
  type Scope,
  shorten,
  step,
  takeFirst,
} from '../../core/index.js'
import { fewTopicIds, requireOpenTopic, requireTopic, seeTopics } from '../../topics/index.js'
import { sessionIdsOf } from '../turns/sessions.js'
import { type CronJob, cronJobs } from './cron-jobs.js'
import { nextTime, scheduleFault } from './next-time.js'

const PAGE = RANGES.pageRows.usual
const EXCERPT_LENGTH = 300

export interface CronPayload {
  readonly id: number
  readonly topic_id: number
  readonly schedule: string
  readonly timezone: string
  readonly content: string
  /** The length of the whole message, when `content` is only its start. */
  readonly content_length?: number
  readonly creator: string | null
  readonly next_at: string
  readonly last_at: string | null
  readonly problem?: string
}

export const createCron = defineCommand({
  name: 'cron_create',
  description:
    'Post a message in a topic on a schedule, under your name and with the access that you have then. Like any message, it never wakes its own author.',
  group: 'tasks',
  reach: 'unlisted',
  input: () => ({
    topic_id: field.id('The topic'),
    schedule: field.line(
      'A cron expression, such as "0 9 * * 1-5"; with six fields, seconds come first',
    ),
    content: field.longText('The message'),
    timezone: field.line('An IANA time zone').default('UTC'),
    once: onceField(),
  }),
  kind: 'write',
  async run({ topic_id, schedule, content, timezone }, scope) {
    const { topic } = await requireOpenTopic(scope, topic_id)
    const next_at = await nextTime(scope.services, { schedule, timezone }, scope.now)
    if (next_at === undefined)
      throw new PleachError(
        'invalid',
        `The schedule ${quoted(schedule)} never fires again. Check its day and month.`,
      )

    const made = { created_by: scope.actor.id, created_at: scope.now, last_at: 0, problem: '' }
    const job = await cronJobs.insertOne(scope.tx, {
      topic_id: topic.id,
      schedule,
      timezone,
      content,
      next_at,
      ...made,
    })
    const next = [{ why: 'It fires while a worker runs or an agent waits in task_next' }]
    return { success: true, ...present((await payloadsOf(scope, [job]))[0], 'cron payload'), next }
  },
  render: (job) => `Created cron job ${cronLine(job)}`,
})

export const listCrons = defineCommand({
  name: 'cron_list',
  description: 'List the cron jobs of the topics that you may read, and your own.',
  group: 'tasks',
  reach: 'unlisted',
  input: () => ({
    topic_id: field.id('Only of this topic').optional(),
    after_id: field.id(`Go on after this job; a list holds ${PAGE}`).optional(),
  }),
  kind: 'read',
  async run({ topic_id, after_id = 0 }, scope) {
    const topic =
      topic_id === undefined ? undefined : (await requireTopic(scope, topic_id, 'read')).topic
    const shown = await takeFirst(jobsInOrder(scope, topic?.id, after_id), PAGE + 1)

    const more = step('There are more', 'cron_list', { topic_id, after_id: shown[PAGE - 1]?.id })
    return {
      jobs: await payloadsOf(scope, shown.slice(0, PAGE)),
      ...(shown.length > PAGE && { next: [more] }),
    }
  },
  render: ({ jobs }) => jobs.map(cronLine).join('\n') || 'No cron jobs.',
})

export const cancelCron = defineCommand({
  name: 'cron_cancel',
  description: "Cancel a cron job: your own, or with write access anyone's.",
  group: 'tasks',
  reach: 'unlisted',
  destructive: true,
  input: () => ({ id: field.id('The job') }),
  kind: 'write',
  async run({ id }, scope) {
    const job = await cronJobs.getOne(scope.tx, id)
    const level = job && (await seeTopics(scope, [job.topic_id])).get(job.topic_id)?.level
    const isOwn = job?.created_by === scope.actor.id
    if (!job || !(isOwn || level))
      throw new PleachError(
        'not_found',
        `Cron job ${id} does not exist, or you may not read its topic.`,
      )
    if (!isOwn && !(level && allows(level, 'write'))) {
      throw new PleachError(
        'forbidden',
        `Only its creator, or someone with write access to its topic, may cancel cron job ${id}.`,
      )
    }
    await cronJobs.delete(scope.tx, [job])
    return { success: true, id }
  },
  render: ({ id }) => `Cancelled cron job ${id}.`,
})

function jobsInOrder(
  scope: Scope,
  topicId: number | undefined,
  afterId: number,
): AsyncGenerator<CronJob[]> {
  const { tx, actor } = scope
  const range =
    topicId === undefined
      ? ({ index: 'id' } as const)
      : ({ index: 'topic', equal: [topicId] } as const)
  const withinReach = async (limit: number) => {
    const ids = await fewTopicIds(scope, { sessionIds: () => sessionIdsOf(scope) }, limit)
    if (!ids) return undefined

    const found = await Promise.all([
      cronJobs.find(tx, { index: 'topic', equal: [ids], limit }),
      cronJobs.find(tx, { index: 'creator', equal: [actor.id], limit }),
    ])
    return ifFewer(firstById(found), limit)
  }

  return inOrder<{ id: number }, CronJob, CronJob>({
    stretch: (last, limit) => cronJobs.find(tx, { ...range, gt: [last?.id ?? 0], limit }),
    compare: (a, b) => a.id - b.id,
    async keep(rows) {
      const seen = await seeTopics(
        scope,
        rows.map((job) => job.topic_id),
      )
      return rows.filter((job) => job.created_by === actor.id || seen.has(job.topic_id))
    },
    after: { id: afterId },
    count: PAGE + 1,
    shortcuts: topicId === undefined ? [withinReach] : [],
  })
}

async function payloadsOf(
  { tx, services }: Scope,
  jobs: readonly CronJob[],
): Promise<CronPayload[]> {
  const creators = await actorsById(
    tx,
    jobs.map((job) => job.created_by),
  )
  const checked = await Promise.all(
    jobs.map(async (job) => ({
      ...job,
      problem: (await scheduleFault(services, job)) ?? job.problem,
    })),
  )
  return checked.map(
    ({ id, topic_id, schedule, timezone, content, created_by, next_at, last_at, problem }) => ({
      id,
      topic_id,
      schedule,
      timezone,
      content: shorten(content, EXCERPT_LENGTH),
      ...(content.length > EXCERPT_LENGTH && { content_length: content.length }),
      creator: creators.get(created_by)?.name ?? null,
      next_at: isoTime(next_at),
      last_at: last_at === 0 ? null : isoTime(last_at),
      ...(problem !== '' && { problem }),
    }),
  )
}

function cronLine(job: CronPayload): string {
  const when = `"${job.schedule}" ${job.timezone}, in topic ${job.topic_id}, next at ${job.next_at}`
  const line = `[${job.id}] ${when}: ${quoted(job.content)}`
  return job.problem ? `${line}\n  ${job.problem}` : line
}
