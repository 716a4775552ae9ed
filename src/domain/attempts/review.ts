import { PleachError } from '../../ports/index.js'
import { requireLevel } from '../access/index.js'
import { defineCommand, field, type Scope } from '../core/index.js'
import { agentAmong, isStopped, requireSeen, type Seen } from '../tree/index.js'
import { applyEvent } from './apply.js'
import type { Attempt } from './attempts.js'
import { requireOpenAttempt } from './open-attempt.js'
import { attemptLine, attemptPayload, reviewOf } from './payload.js'
import { commentsField, commitField, verdictEvent, verdictField } from './report-input.js'

export const reviewCommand = defineCommand({
  name: 'attempt_review',
  description:
    'Approve the work that waits for review on a task, or send it back with comments. ' +
    'A review is of one commit. It is for a person with write access or the named reviewer, and never the author.',
  group: 'tasks',
  reach: 'unlisted',
  input: () => ({
    id: field.id('The task'),
    commit: commitField('The commit that you reviewed'),
    verdict: verdictField().describe('What becomes of it'),
    comments: commentsField(),
  }),
  kind: 'write',
  async run({ id, commit, verdict, comments = '' }, scope) {
    const seen = await requireSeen(scope, id)
    const attempt = await requireOpenAttempt(scope, seen.content)
    requireReviewer(scope, seen, attempt)
    const whole = attempt.commit.startsWith(commit) ? attempt.commit : commit

    const after = await applyEvent(scope, attempt, verdictEvent(verdict, whole, comments), {
      lease_until: 0,
      ...(verdict === 'approve' && { approved_by: scope.actor.id }),
    })
    const isHeldUp = after.stage === 'landing' && isStopped(seen.content)
    return {
      success: true,
      attempt: await attemptPayload(scope, after),
      ...(isHeldUp && { warnings: ['The task is blocked, and lands once its blockers are done.'] }),
    }
  },
  render: ({ attempt, warnings = [] }) => [attemptLine(attempt), ...warnings].join('\n'),
})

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
