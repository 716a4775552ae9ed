import { PleachError } from '../../ports/index.js'
import type { WriteScope } from '../core/index.js'
import { creatives } from '../tree/index.js'
import { applyEvent } from './apply.js'
import { attempts, isLeased, lastAttemptOn } from './attempts.js'
import { reviewerTurn } from './review-turns.js'
import { isOpen } from './rules.js'

/** Does what follows for attempts from a write to the tree, a topic or the queue of turns. */
export async function followHappenings(scope: WriteScope): Promise<void> {
  for (const one of scope.happened) {
    if (one.kind === 'interrupted') await abandon(scope, one.id, one.why)
    if (one.kind === 'closed_unlanded') await refuseStoppedAgent(scope, one.id, one.by)
    if (one.kind === 'message_changed' && one.content === undefined)
      await forgetAnswers(scope, one.topic_id)
    if (one.kind === 'turn_ended') await noteMissingVerdict(scope, one.id)
  }
}

async function abandon(scope: WriteScope, id: number, why: string): Promise<void> {
  const attempt = await attempts.getOne(scope.tx, id)
  if (attempt && isOpen(attempt)) await applyEvent(scope, attempt, { kind: 'abandoned', why })
}

/** The agent of an abandoned attempt runs on until its worker hears of that. */
async function refuseStoppedAgent(
  { tx, now }: WriteScope,
  taskId: number,
  actorIds: readonly number[],
): Promise<void> {
  const last = await lastAttemptOn(tx, taskId)
  if (!last || !actorIds.includes(last.agent_id) || !isLeased(last, now)) return
  throw new PleachError(
    'conflict',
    `Your attempt on Creative ${taskId} was abandoned, so your work has not landed and the task is not yours to close. Stop working on it.`,
  )
}

/** A deleted message is gone for good, so its copy goes too. The other answers are still in the topic. */
async function forgetAnswers({ tx }: WriteScope, topicId: number): Promise<void> {
  const tried = await attempts.find(tx, { index: 'creative', equal: [topicId] })
  await attempts.update(
    tx,
    tried.filter(({ answers }) => answers !== '').map(({ id }) => ({ id, answers: '' })),
  )
}

/** A Main topic has the id of its Creative. */
async function noteMissingVerdict(scope: WriteScope, topicId: number): Promise<void> {
  const task = await creatives.getOne(scope.tx, topicId)
  if (task?.attempt_stage !== 'in_review') return

  const attempt = await attempts.getKnown(scope.tx, task.attempt_id)
  if (attempt.turn_id === 0 || (await reviewerTurn(scope, attempt))) return
  const why = "Its reviewer's turn ended with no verdict."
  await applyEvent(scope, attempt, { kind: 'no_verdict', why }, { turn_id: 0 })
}
