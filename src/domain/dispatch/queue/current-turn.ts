import { PleachError } from '../../../ports/index.js'
import { type Cause, causedBy, NO_CAUSE, type Scope, step } from '../../core/index.js'
import { type Turn, turns } from './turns.js'

type Caller = Pick<Scope, 'tx' | 'actor' | 'now' | 'taskId'>

/**
 * The turn that the front end named, or else every turn that the agent holds. A person has none.
 */
export async function currentTurns({ tx, actor, now, taskId }: Caller): Promise<Turn[]> {
  if (actor.kind !== 'agent') return []

  const named = taskId === undefined ? undefined : await turns.getOne(tx, taskId)
  if (named?.agent_id === actor.id) return [named]
  return (await turns.find(tx, { index: 'agent', equal: [actor.id, 'running'] })).filter(
    (turn) => turn.lease_until > now,
  )
}

/** The cause of what the actor does now. Of several turns that it holds, the deepest counts. */
export async function causeInTurn(caller: Caller): Promise<Cause> {
  const [deepest] = (await currentTurns(caller)).toSorted((a, b) => b.hops - a.hops)
  return deepest ? causedBy(deepest) : NO_CAUSE
}

export function refuseOwnTopic(turns: readonly Turn[], topicId: number): void {
  const turn = turns.find(({ topic_id, state }) => topic_id === topicId && state !== 'done')
  if (!turn) return
  throw new PleachError(
    'conflict',
    `Topic ${topicId} is the topic of your current turn (task_id ${turn.id}). Say it in your reply; post only to start work in another topic.`,
    {
      next: [step('Reply', 'task_finish', { task_id: turn.id, reply: '…' })],
    },
  )
}
