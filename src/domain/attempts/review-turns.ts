import { actors, loadAccessOf } from '../access/index.js'
import { causeOf, present, type Scope, toJson, type WriteScope } from '../core/index.js'
import { cancelTurn, isOpenTurn, OFFER_MS, turns, wake } from '../dispatch/index.js'
import { addMessages, canAnswer, PUBLIC, topics } from '../topics/index.js'
import { creatives } from '../tree/index.js'
import type { Attempt } from './attempts.js'

/** Gives the reviewing agent a turn in the task's topic. Resolves to its id, or 0 if it can have none. */
export async function askForReview(scope: WriteScope, attempt: Attempt): Promise<number> {
  const { tx, now } = scope
  const { creative_id: id, commit } = attempt
  const [reviewer, creative, topic] = await Promise.all([
    actors.getKnown(tx, attempt.reviewer_id),
    creatives.getKnown(tx, id),
    topics.getKnown(tx, id),
  ])
  const access = await loadAccessOf(tx, [creative], [reviewer])
  if (topic.archived || !canAnswer(access, reviewer, { topic, creative })) return 0

  const content = [
    `@${reviewer.name} Review commit ${commit}, the work on Creative ${id}.${attempt.changed ? '' : ' It changes nothing: say whether the task is done all the same.'}`,
    `- The task: creative_context ${toJson({ id })}`,
    `- The change: attempt_diff ${toJson({ id })}`,
    `- Your verdict: attempt_review ${toJson({ id, commit, verdict: 'approve' })}, or with the verdict "send_back" and comments`,
    'Where these tools are not listed, run them with meta_tool.',
  ].join('\n')
  const audiences = [PUBLIC]
  const [message] = await addMessages(tx, [
    { topic_id: id, author_id: attempt.agent_id, content, created_at: now, audiences },
  ])
  const sent = { message: present(message, 'request for a review'), audiences, ...causeOf(scope) }
  return (await wake(scope, sent, [reviewer])).dispatched[0]?.task_id ?? 0
}

/** Cancels the turn of a review that is no longer wanted, unless it is under way or holds more. */
export async function withdrawReview(scope: WriteScope, { turn_id }: Attempt): Promise<void> {
  const turn = await turns.getOne(scope.tx, turn_id)
  if (turn && isOpenTurn(turn) && turn.state !== 'running' && turn.message_ids.length === 1)
    await cancelTurn(scope, turn, 'The review is no longer needed.')
}

/** Whether the reviewing agent is at it, or has only just been asked. */
export async function isBeingReviewed({ tx, now }: Scope, { turn_id }: Attempt): Promise<boolean> {
  const turn = turn_id === 0 ? undefined : await turns.getOne(tx, turn_id)
  if (!turn || !isOpenTurn(turn)) return false
  if (turn.state === 'running' || now < turn.created_at + OFFER_MS) return true

  const other = await turns.first(tx, { index: 'agent', equal: [turn.agent_id, 'running'] })
  return other !== undefined && other.lease_until > now
}
