import { type Cause, causedBy, NO_CAUSE } from '../commands/cause.js'
import { step } from '../commands/command.js'
import { PleachError } from '../commands/refusal.js'
import type { Scope } from '../commands/scope.js'
import { type Task, tasks } from './tasks.js'

type Caller = Pick<Scope, 'tx' | 'actor' | 'now' | 'taskId'>

/** The task that the door named, or else all that the agent holds. A person has none. */
export async function currentTurns({ tx, actor, now, taskId }: Caller): Promise<Task[]> {
  if (actor.kind !== 'agent') return []

  const named = taskId === undefined ? undefined : await tasks.getOne(tx, taskId)
  if (named?.agent_id === actor.id) return [named]
  return (await tasks.find(tx, { index: 'agent', equal: [actor.id, 'running'] })).filter(
    (task) => task.lease_until > now,
  )
}

/** The cause of what the actor does now. Of several turns that it holds, the deepest counts. */
export async function causeInTurn(caller: Caller): Promise<Cause> {
  const [deepest] = (await currentTurns(caller)).toSorted((a, b) => b.hops - a.hops)
  return deepest ? causedBy(deepest) : NO_CAUSE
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
