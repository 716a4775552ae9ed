import { actors } from '../access/index.js'
import { firstFew, shorten, type WriteScope } from '../core/index.js'
import { leaveNotice, topics } from '../topics/index.js'
import type { Attempt } from './attempts.js'
import { type AttemptEvent, SETBACKS } from './rules.js'
import { shortCommit } from './words.js'

const MOST_QUOTED = 1000

/** Leaves a notice in the Main topic of the attempt's task. It wakes nobody. */
export async function tell(
  scope: WriteScope,
  { creative_id }: Attempt,
  notice: string | undefined,
): Promise<void> {
  if (notice !== undefined && (await topics.getOne(scope.tx, creative_id)))
    await leaveNotice(scope, { topic_id: creative_id }, notice)
}

/** Only setbacks and ends are worth reading later. The rest is in the attempt's record. */
export async function noticeOf(
  { tx }: WriteScope,
  before: Attempt,
  event: AttemptEvent,
  after: Attempt,
): Promise<string | undefined> {
  const { id, stage, round, rounds, feedback_kind, into, why } = after
  if (event.kind === 'no_verdict')
    return `Attempt ${id} got no verdict from its reviewer, so the review is a person's.`
  if (stage === before.stage && round === before.round) return undefined

  if (stage === 'landed') {
    const approver = after.approved === '' ? undefined : await actors.getOne(tx, after.approved_by)
    const approval = approver ? ` ${approver.name} approved it.` : ''
    if (!after.changed) return `Attempt ${id} changed nothing, and the task is done.${approval}`
    const late =
      before.stage === 'abandoned' ? ' It was stopped too late, and the task is left as it is.' : ''
    return `Attempt ${id} landed on ${into} as ${shortCommit(after.landed_commit)}.${approval}${late}`
  }
  if (stage === 'abandoned') return `Attempt ${id} was abandoned. ${why}`
  if (stage === 'failed')
    return `Attempt ${id} failed. ${why} End the task's hold to have it tried again.${detailOf(event)}`
  if (round > before.round && feedback_kind !== '')
    return `Attempt ${id} goes to round ${round} of ${rounds}: ${SETBACKS[feedback_kind]}.${detailOf(event)}`
  return undefined
}

function detailOf(event: AttemptEvent): string {
  if (event.kind === 'sent_back') return `\n\n${shorten(event.comments, MOST_QUOTED)}`
  if (event.kind !== 'conflict' || event.files.length === 0) return ''
  return `\n\n${shorten(firstFew(event.files, 5), MOST_QUOTED)}`
}
