import { PleachError } from '../../ports/index.js'
import { requireLevel } from '../access/index.js'
import { defineCommand, field, type Scope, step } from '../core/index.js'
import { agentAmong, isStopped, requireSeen, type Seen } from '../tree/index.js'
import { applyEvent } from './apply.js'
import type { Attempt } from './attempts.js'
import { requireOpenAttempt } from './open-attempt.js'
import { attemptLine, attemptPayload, reviewOf } from './payload.js'
import { isOnlySubmission } from './records/diffs.js'
import { lineCommentsField, remarksOf } from './records/remarks.js'
import { commentsField, commitField, verdictEvent, verdictField } from './report-input.js'
import { remarksText } from './words.js'

const NEEDS_WORKER = 'A worker takes it from here. If none is running, start yours again.'

export const reviewCommand = defineCommand({
  name: 'attempt_review',
  description:
    'Approve the work that waits for review on a task, or send it back with comments. ' +
    'A review is of one commit. It is for a person with write access or the named reviewer, and never the author.',
  group: 'tasks',
  reach: 'unlisted',
  input: () => ({
    id: field.id('The task'),
    commit: commitField(
      'The commit that you reviewed. A person may leave it out while the task has had no other',
    ).optional(),
    verdict: verdictField().describe('What becomes of it'),
    comments: commentsField(),
    line_comments: lineCommentsField(),
  }),
  kind: 'write',
  async run({ id, commit, verdict, ...said }, scope) {
    const seen = await requireSeen(scope, id)
    const attempt = await requireOpenAttempt(scope, seen.content)
    requireReviewer(scope, seen, attempt)
    if (attempt.stage === 'landing') {
      const message = `The work on Creative ${id} is past its review, and waits to land. To keep it out, stop its attempt.`
      throw new PleachError('conflict', message)
    }
    if (attempt.stage !== 'in_review') {
      const message = `The attempt on Creative ${id} is ${attempt.stage}, so this review was not taken. Another may have come first.`
      throw new PleachError('conflict', message)
    }
    const remarks = remarksOf(said)
    const event = verdictEvent(
      verdict,
      await reviewedCommit(scope, attempt, commit),
      remarksText(remarks),
    )

    const after = await applyEvent(
      scope,
      attempt,
      event,
      {
        lease_until: 0,
        ...(verdict === 'approve' && { approved_by: scope.actor.id }),
      },
      { remarks },
    )
    const isHeldUp = after.stage === 'landing' && isStopped(seen.content)
    return {
      success: true,
      attempt: await attemptPayload(scope, after),
      ...(isHeldUp && { warnings: ['The task is blocked, and lands once its blockers are done.'] }),
    }
  },
  render: ({ attempt, warnings = [] }) =>
    [attemptLine(attempt), ...(attempt.ended_at ? [] : [NEEDS_WORKER]), ...warnings].join('\n'),
})

/** With none given, it has to be the only one that the reviewer can have seen. */
async function reviewedCommit(scope: Scope, attempt: Attempt, given?: string): Promise<string> {
  const { commit, creative_id: id } = attempt
  if (given && commit.startsWith(given)) return commit
  const isAgent = agentAmong(scope.actor) !== undefined
  if (!given && !isAgent && (await isOnlySubmission(scope.tx, attempt))) return commit

  const next = [step('Read the change as it is now', 'attempt_diff', { id })]
  if (given) {
    const message = `The work on Creative ${id} is at commit ${commit}, not ${given}. Look at it again first.`
    throw new PleachError('conflict', message, { next })
  }
  const cause = isAgent
    ? 'A review is of one commit'
    : `Creative ${id} has had more than one commit`
  throw new PleachError('invalid', `${cause}, so name the commit that you reviewed.`, { next })
}

function requireReviewer({ actor }: Scope, seen: Seen, attempt: Attempt): void {
  const { id } = seen.content
  if (!agentAmong(actor)) return requireLevel(seen.contentLevel, 'write', id)

  if (agentAmong(actor, attempt.agent_id))
    throw new PleachError(
      'forbidden',
      `The work on Creative ${id} is yours, so another reviews it.`,
    )
  const isNamed = reviewOf(attempt) === 'agent' && actor.id === attempt.reviewer_id
  if (isNamed) return requireLevel(seen.contentLevel, 'feedback', id)
  throw new PleachError(
    'forbidden',
    `You are not the reviewer of Creative ${id}. Say what you found in its topic instead.`,
  )
}
