import { PleachError } from '../../ports/index.js'
import type { WriteScope } from '../core/index.js'
import { saveTree, UNASSIGNED, WorkingSet } from '../tree/index.js'
import { type Attempt, attempts, lastAttemptOn } from './attempts.js'
import { noticeOf, tell } from './notices.js'
import { recordStep, type StepNotes } from './records/steps.js'
import { withdrawReview } from './review-turns.js'
import { advance, type AttemptEvent, isOpen } from './rules.js'

/**
 * The one way in which an attempt moves on: by the rules, and with all that follows for its task.
 * `more` is written along with it, and `notes` go into its record.
 */
export async function applyEvent(
  scope: WriteScope,
  before: Attempt,
  event: AttemptEvent,
  more: Partial<Attempt> = {},
  notes: StepNotes = {},
): Promise<Attempt> {
  const change = advance(before, event)
  if ('refused' in change) {
    throw new PleachError(
      'conflict',
      `The attempt on Creative ${before.creative_id} ${change.refused}. Look at it again first.`,
    )
  }

  const after = { ...before, ...change, ...more }
  const hasMoved = after.stage !== before.stage || after.round !== before.round
  if (hasMoved) after.updated_at = scope.now
  if (hasMoved && !isOpen(after)) after.ended_at = scope.now
  if (hasMoved && before.turn_id !== 0) {
    await withdrawReview(scope, before)
    after.turn_id = 0
  }
  await saveAttempt(scope, before, after)
  await recordStep(scope, before, event, notes)

  if (after.stage !== before.stage) await updateTask(scope, after)
  await tell(scope, after, await noticeOf(scope, before, event, after))
  return after
}

/** Writes what differs. */
export async function saveAttempt(
  { tx }: WriteScope,
  before: Attempt,
  after: Attempt,
): Promise<void> {
  const old: Record<string, unknown> = before
  const cells = Object.entries(after).filter(([column, value]) => old[column] !== value)
  if (cells.length > 0) await attempts.update(tx, [{ ...Object.fromEntries(cells), id: after.id }])
}

async function updateTask(scope: WriteScope, attempt: Attempt): Promise<void> {
  const set = new WorkingSet(scope)
  await set.load([attempt.creative_id])
  const task = set.get(attempt.creative_id)
  // If a change to the task has taken it out of the attempt already, that change stands.
  const isIn = task.attempt_id === attempt.id
  if (!isIn && (await lastAttemptOn(scope.tx, task.id))?.id !== attempt.id) return

  task.attempt_stage = attempt.stage
  if (isIn && !isOpen(attempt)) {
    set.revise(task).attempt_id = 0
    if (attempt.stage === 'landed') task.own_progress = 1
    else if (task.claimed) Object.assign(task, UNASSIGNED)
    if (attempt.stage === 'failed') task.hold = `Its attempt failed. ${attempt.why}`
  }
  await saveTree(set)
}
