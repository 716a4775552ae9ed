import { step } from '../commands/command.js'
import { PleachError } from '../commands/refusal.js'
import type { Scope } from '../commands/scope.js'
import { type Task, tasks } from './tasks.js'

/** The task that the door named, or else all that the agent holds. A person has none. */
export async function currentTurns({ tx, actor, now, taskId }: Scope): Promise<Task[]> {
  if (actor.kind !== 'agent') return []

  const named = taskId === undefined ? undefined : await tasks.getOne(tx, taskId)
  if (named?.agent_id === actor.id) return [named]
  return (await tasks.find(tx, { index: 'agent', equal: [actor.id, 'running'] })).filter(
    (task) => task.lease_until > now,
  )
}

/** What is done in a turn counts one hop more than what caused the turn. */
export function hopsAfter({ hops = 0 }: Scope, turns: readonly Task[]): number {
  return turns.reduce((most, task) => Math.max(most, task.hops + 1), hops)
}

export function refuseOwnTopic(turns: readonly Task[], topicId: number): void {
  const turn = turns.find((task) => task.topic_id === topicId && task.state !== 'done')
  if (!turn) return
  throw new PleachError(
    'conflict',
    `Topic ${topicId} is the topic of your current turn, task ${turn.id}. Say it in your reply; post only to start work in another topic.`,
    {
      next: [step('Reply', 'task_finish', { task_id: turn.id, reply: '…' })],
    },
  )
}
