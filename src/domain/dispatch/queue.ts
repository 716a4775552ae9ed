import { causeOf } from '../commands/cause.js'
import type { WriteScope } from '../commands/scope.js'
import { slotHolder, type Task, tasks } from './tasks.js'

/** A waiting task takes in no more than a turn can be shown whole. */
const MOST_MERGED = { messages: 50, chars: 20_000 }

export type Work = Pick<
  Task,
  'topic_id' | 'agent_id' | 'message_ids' | 'message_chars' | 'audiences' | 'hops' | 'chain'
> &
  Partial<Pick<Task, 'lapses' | 'restored' | 'reason'>>

/** Gives an agent work in a topic: as a part of its last waiting task there, or else as a new one. */
export async function enqueue(scope: WriteScope, work: Work): Promise<Task> {
  const { tx } = scope
  const waiting = (state: 'queued' | 'ready') =>
    tasks.first(tx, {
      index: 'waiting',
      equal: [work.topic_id, work.agent_id, state],
      descending: true,
    })
  const holder = await slotHolder(tx, work.topic_id)
  const last = holder && ((await waiting('queued')) ?? (await waiting('ready')))
  if (!last || !canMerge(last, work)) return addTask(scope, work, holder ? 'queued' : 'ready')

  const merged = {
    id: last.id,
    message_ids: [...last.message_ids, ...work.message_ids],
    message_chars: last.message_chars + work.message_chars,
    // A turn has one cause. The nearer one counts, so that a person's message always starts afresh.
    ...causeOf(work.hops < last.hops ? work : last),
  }
  await tasks.update(tx, [merged])
  return { ...last, ...merged }
}

export function addTask(
  { tx, now }: WriteScope,
  work: Work,
  state: 'queued' | 'ready' | 'cancelled',
): Promise<Task> {
  return tasks.insertOne(tx, {
    topic_id: work.topic_id,
    agent_id: work.agent_id,
    state,
    message_ids: work.message_ids,
    first_message_id: work.message_ids[0] ?? 0,
    message_chars: work.message_chars,
    audiences: work.audiences,
    ...causeOf(work),
    lapses: work.lapses ?? 0,
    restored: work.restored ?? false,
    lease_ms: 0,
    lease_until: 0,
    reply_id: 0,
    reason: work.reason ?? '',
    created_at: now,
    ended_at: state === 'cancelled' ? now : 0,
  })
}

/** Hands a free slot to the next in the queue. Resolves to whether the topic has any open task. */
export async function passSlot({ tx }: WriteScope, topicId: number): Promise<boolean> {
  if (await slotHolder(tx, topicId)) return true

  const next = await tasks.first(tx, { index: 'topic', equal: [topicId, 'queued'] })
  if (next) await tasks.update(tx, [{ id: next.id, state: 'ready' }])
  return next !== undefined
}

/** A private message never shares a turn with one that others can read. */
function canMerge(task: Task, work: Work): boolean {
  const sorted = (audiences: readonly number[]) => audiences.toSorted((a, b) => a - b).join()
  return (
    sorted(task.audiences) === sorted(work.audiences) &&
    task.message_ids.length + work.message_ids.length <= MOST_MERGED.messages &&
    task.message_chars + work.message_chars <= MOST_MERGED.chars
  )
}
