import * as z from 'zod'
import { requireLevel } from '../access/levels.js'
import { isKnownTo, unknownActor } from '../access/resolve-actor.js'
import { actorsById, findActor } from '../actors/actors.js'
import { defineCommand, type InputOf, step } from '../commands/command.js'
import * as field from '../commands/fields.js'
import { PleachError } from '../commands/refusal.js'
import type { Scope } from '../commands/scope.js'
import {
  isFor,
  isOpen,
  OPEN_STATES,
  type Task,
  TASK_STATES,
  tasks,
  type TaskState,
} from '../dispatch/tasks.js'
import { unique } from '../storage/collections.js'
import { counted, isoTime, quoted } from '../text/words.js'
import { requireTopic, seeTopics } from '../topics/topics.js'
import { cancelTask } from './endings.js'

export interface TaskPayload {
  readonly id: number
  readonly topic_id: number
  readonly agent: string | null
  readonly status: TaskState
  readonly message_ids: readonly number[]
  readonly attempt: number
  readonly created_at: string
  readonly lease_expires_at?: string
  readonly reply_id?: number
  readonly reason?: string
}

const listInput = {
  topic_id: field.id('Only of this topic').optional(),
  agent: field.actorRef('Only of this agent').optional(),
  status: z
    .enum(['open', 'all', ...TASK_STATES])
    .default('open')
    .describe('open is queued, ready and running'),
  limit: field.pageRows('Tasks to list'),
  after_id: field.id('Go on after this task').optional(),
}

export const listTasks = defineCommand({
  name: 'task_list',
  description:
    "List agents' tasks, oldest first. In each topic one is ready or running, and the rest are queued behind it.",
  group: 'tasks',
  reach: 'unlisted',
  input: listInput,
  kind: 'read',
  async run(input, scope) {
    const found = await visibleTasks(scope, input)
    const page = found.slice(0, input.limit)
    const agents = await actorsById(
      scope.tx,
      page.map((task) => task.agent_id),
    )
    const more = step('There are more', 'task_list', { ...input, after_id: page.at(-1)?.id })
    return {
      tasks: page.map((task) => payloadOf(task, agents.get(task.agent_id)?.name)),
      ...(found.length > page.length && { next: [more] }),
    }
  },
  render: (answer) => answer.tasks.map(taskLine).join('\n') || 'No tasks.',
})

export const cancelTasks = defineCommand({
  name: 'task_cancel',
  description:
    "Cancel an open task: your own, or with write access any agent's. With admin access, topic_id cancels all of a topic's.",
  group: 'tasks',
  reach: 'unlisted',
  destructive: true,
  input: {
    task_id: field.id('The task').optional(),
    topic_id: field.id('Or every open task of this topic').optional(),
  },
  kind: 'write',
  async run({ task_id, topic_id }, scope) {
    if ((task_id === undefined) === (topic_id === undefined))
      throw new PleachError(
        'invalid',
        'task_cancel needs either task_id or topic_id, and not both.',
      )

    const topic =
      topic_id === undefined ? undefined : (await requireTopic(scope, topic_id, 'admin')).topic
    // The queued ones first, so that none of them is handed the slot on the way.
    const doomed = topic
      ? await tasks.find(scope.tx, { index: 'topic', equal: [topic.id, OPEN_STATES] })
      : [await requireCancellable(scope, task_id ?? 0)]
    for (const task of doomed) await cancelTask(scope, task, `${scope.actor.name} cancelled it.`)
    return {
      success: true,
      cancelled: doomed.filter((task) => isFor(scope.actor, task)).map(({ id }) => id),
    }
  },
  render: ({ cancelled }) => `Cancelled ${counted(cancelled.length, 'task')}.`,
})

async function requireCancellable(scope: Scope, id: number): Promise<Task> {
  const task = await tasks.getOne(scope.tx, id)
  const isOwn = task?.agent_id === scope.actor.id
  const seen =
    task && isFor(scope.actor, task)
      ? (await seeTopics(scope, [task.topic_id])).get(task.topic_id)
      : undefined
  if (!task || !(isOwn || seen))
    throw new PleachError('not_found', `Task ${id} does not exist, or you may not see it.`)
  if (seen && !isOwn) requireLevel(seen.level, 'write', seen.creative.id)
  if (isOpen(task)) return task
  throw new PleachError('conflict', `Task ${id} is ${task.state} already.`, {
    next: [step('See the open ones', 'task_list')],
  })
}

/** A page of them and, if there are more, at least one more. */
export async function visibleTasks(
  scope: Scope,
  input: InputOf<typeof listInput>,
): Promise<Task[]> {
  const { tx, actor } = scope
  const { status, limit, after_id = 0 } = input
  const states = status === 'open' ? OPEN_STATES : status === 'all' ? TASK_STATES : [status]
  const topic =
    input.topic_id === undefined
      ? undefined
      : (await requireTopic(scope, input.topic_id, 'read')).topic
  const agent = input.agent === undefined ? undefined : await findActor(tx, input.agent)
  if (input.agent !== undefined && !(agent && isKnownTo(actor, agent)))
    throw unknownActor(input.agent)

  const visible: Task[] = []
  for (let after: number | undefined = after_id; after !== undefined && visible.length <= limit;) {
    const rows: Task[] = []
    for (const state of states) {
      const range = topic
        ? ({ index: 'listing', equal: [state, topic.id] } as const)
        : agent
          ? ({ index: 'agent', equal: [agent.id, state] } as const)
          : ({ index: 'state', equal: [state] } as const)
      rows.push(...(await tasks.find(tx, { ...range, gt: [after], limit: limit + 1 })))
    }
    const sure = rows.sort((a, b) => a.id - b.id).slice(0, limit + 1)
    const seen = await seeTopics(scope, unique(sure.map((task) => task.topic_id)))
    visible.push(
      ...sure.filter(
        (task) =>
          seen.has(task.topic_id) &&
          isFor(actor, task) &&
          task.agent_id === (agent?.id ?? task.agent_id),
      ),
    )
    after = sure[limit]?.id
  }
  return visible
}

function payloadOf(task: Task, agent: string | undefined): TaskPayload {
  const { id, topic_id, state, message_ids, lapses, created_at, lease_until, reply_id, reason } =
    task
  return {
    id,
    topic_id,
    agent: agent ?? null,
    status: state,
    message_ids,
    attempt: lapses + 1,
    created_at: isoTime(created_at),
    ...(state === 'running' && { lease_expires_at: isoTime(lease_until) }),
    ...(reply_id !== 0 && { reply_id }),
    ...(reason !== '' && { reason }),
  }
}

function taskLine({
  id,
  topic_id,
  agent,
  status,
  message_ids,
  attempt,
  reason,
}: TaskPayload): string {
  const facts = [
    counted(message_ids.length, 'message'),
    attempt > 1 && `attempt ${attempt}`,
    reason && quoted(reason, 100),
  ]
  return `[${id}] ${status}: ${agent} in topic ${topic_id}, ${facts.filter(Boolean).join(', ')}`
}
