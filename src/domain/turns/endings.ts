import { actors } from '../actors/actors.js'
import type { WriteScope } from '../commands/scope.js'
import { addTask, passSlot } from '../dispatch/queue.js'
import { type Task, tasks } from '../dispatch/tasks.js'
import { shorten } from '../text/clip.js'
import { counted } from '../text/words.js'
import { type Message, messages } from '../topics/messages.js'
import { leaveNotice } from '../topics/posting.js'
import { continueLoop } from '../triggers/triggers.js'

/** How often a task is put back after its lease has lapsed. */
const MOST_RETRIES = 3
const REASON_LENGTH = 2000

export async function completeTask(scope: WriteScope, task: Task, replyId: number): Promise<void> {
  await moveOn(scope, await close(scope, task, { state: 'done', reply_id: replyId }))
}

/** Its own message stays unanswered, with a notice. Those that it had absorbed get their turn. */
export async function failTask(scope: WriteScope, task: Task, reason: string): Promise<void> {
  const ended = await close(scope, task, {
    state: 'failed',
    reason: shorten(reason, REASON_LENGTH),
  })
  const absorbed = await messages.get(scope.tx, task.message_ids.slice(1))
  if (absorbed.length > 0) {
    await addTask(
      scope,
      {
        ...task,
        message_ids: absorbed.map(({ id }) => id),
        message_chars: charsOf(absorbed),
        lapses: 0,
        restored: true,
      },
      'queued',
    )
  }

  const again =
    absorbed.length > 0 ? ` It gets ${counted(absorbed.length, 'later message')} again.` : ''
  await tell(scope, ended, `failed, so message ${task.first_message_id} is not answered.${again}`)
  await moveOn(scope, ended)
}

export async function cancelTask(scope: WriteScope, task: Task, reason: string): Promise<void> {
  const ended = await close(scope, task, { state: 'cancelled', reason })
  await tell(scope, ended, `was cancelled, so ${named(task.message_ids)} will not be answered.`)
  await moveOn(scope, ended)
}

/** Keeps only the messages that its agent can still be shown, with a notice of the others. */
export async function narrowTask(
  scope: WriteScope,
  task: Task,
  kept: readonly Message[],
): Promise<Task> {
  const message_ids = kept.map(({ id }) => id)
  const lost = task.message_ids.filter((id) => !message_ids.includes(id))
  if (lost.length === 0) return task

  const change = {
    id: task.id,
    message_ids,
    first_message_id: message_ids[0] ?? 0,
    message_chars: charsOf(kept),
  }
  await tasks.update(scope.tx, [change])
  await tell(scope, task, `can no longer see ${named(lost)}, which will not be answered.`)
  return { ...task, ...change }
}

export async function lapseTask(scope: WriteScope, task: Task): Promise<void> {
  if (task.lapses >= MOST_RETRIES)
    return failTask(scope, task, `Its lease lapsed ${task.lapses + 1} times.`)

  await close(scope, task, { state: 'lapsed' })
  await addTask(scope, { ...task, lapses: task.lapses + 1 }, 'ready')
}

async function close(
  { tx, now }: WriteScope,
  task: Task,
  outcome: Partial<Pick<Task, 'state' | 'reason' | 'reply_id'>>,
): Promise<Task> {
  const change = { id: task.id, ended_at: now, ...outcome }
  await tasks.update(tx, [change])
  return { ...task, ...change }
}

async function tell(scope: WriteScope, task: Task, what: string): Promise<void> {
  const { name } = await actors.getKnown(scope.tx, task.agent_id)
  await leaveNotice(scope, task, `Task ${task.id} of ${name} ${what} ${task.reason}`)
}

function named(ids: readonly number[]): string {
  return `${ids.length === 1 ? 'message' : 'messages'} ${ids.join(', ')}`
}

function charsOf(rows: readonly Message[]): number {
  return rows.reduce((sum, message) => sum + message.length, 0)
}

async function moveOn(scope: WriteScope, ended: Task): Promise<void> {
  await continueLoop(scope, ended, await passSlot(scope, ended.topic_id))
}
