import { actors, loadAccessOf } from '../access/index.js'
import { causeOf, present, type Scope, toJson, type WriteScope } from '../core/index.js'
import { cancelTurn, OFFER_MS, OPEN_STATES, type Turn, turns, wake } from '../dispatch/index.js'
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

/** The reviewer's open turn in the task's topic. One that lapses goes on under another id. */
export async function reviewerTurn({ tx }: Scope, attempt: Attempt): Promise<Turn | undefined> {
  const { turn_id, creative_id, reviewer_id } = attempt
  if (turn_id === 0) return undefined
  return turns.first(tx, { index: 'waiting', equal: [creative_id, reviewer_id, OPEN_STATES] })
}

/** Cancels the turn of a review that is no longer wanted, unless it is under way or holds more. */
export async function withdrawReview(scope: WriteScope, attempt: Attempt): Promise<void> {
  const turn = await reviewerTurn(scope, attempt)
  if (turn?.id === attempt.turn_id && turn.state !== 'running' && turn.message_ids.length === 1)
    await cancelTurn(scope, turn, 'The review is no longer needed.')
}

/** Whether the reviewing agent has only just been asked, or is at work on this or another turn. */
export async function isBeingReviewed(scope: Scope, attempt: Attempt): Promise<boolean> {
  const { tx, now } = scope
  const turn = await reviewerTurn(scope, attempt)
  if (!turn) return false
  if (now < turn.created_at + OFFER_MS) return true

  const running = await turns.find(tx, { index: 'agent', equal: [turn.agent_id, 'running'] })
  return running.some(({ lease_until }) => lease_until > now)
}
