import * as z from 'zod'
import { isKnownTo, unknownActor } from '../access/resolve-actor.js'
import { actorsById, findActor } from '../actors/actors.js'
import { defineCommand, type InputOf, step } from '../commands/command.js'
import * as field from '../commands/fields.js'
import type { Scope } from '../commands/scope.js'
import {
  isFor,
  OPEN_STATES,
  type Task,
  TASK_STATES,
  tasks,
  type TaskState,
} from '../dispatch/tasks.js'
import { unique } from '../storage/collections.js'
import { counted, isoTime, quoted } from '../text/words.js'
import { requireTopic, seeTopics } from '../topics/topics.js'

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

/** A page of them and, if there are more, at least one more. */
export async function visibleTasks(
  scope: Scope,
  input: InputOf<typeof listInput>,
): Promise<Task[]> {
  const { tx, actor } = scope
  const { status, limit, after_id = 0 } = input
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
    for (const state of statesOf(status)) {
      const range = narrowestRange(state, topic?.id, agent?.id)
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

function statesOf(status: InputOf<typeof listInput>['status']): readonly TaskState[] {
  if (status === 'open') return OPEN_STATES
  return status === 'all' ? TASK_STATES : [status]
}

function narrowestRange(state: TaskState, topicId?: number, agentId?: number) {
  if (topicId !== undefined) return { index: 'listing', equal: [state, topicId] } as const
  if (agentId !== undefined) return { index: 'agent', equal: [agentId, state] } as const
  return { index: 'state', equal: [state] } as const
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
