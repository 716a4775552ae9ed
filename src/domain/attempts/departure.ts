import { type Consequence, consequence, type Departure, type WriteScope } from '../core/index.js'
import { applyEvent, saveAttempt } from './apply.js'
import { allOpenAttempts, BY_A_PERSON } from './attempts.js'

/** The leaver's attempts end, and what it was to review is left to a person. */
export async function endAttemptsOf(
  scope: WriteScope,
  { leaver }: Departure,
): Promise<Consequence[]> {
  const open = leaver.kind === 'agent' ? await allOpenAttempts(scope.tx) : []
  const own = open.filter(({ agent_id }) => agent_id === leaver.id)
  const reviewed = open.filter(({ reviewer_id }) => reviewer_id === leaver.id)

  for (const attempt of own)
    await applyEvent(scope, attempt, { kind: 'abandoned', why: 'Its agent was deactivated.' })
  for (const attempt of reviewed) {
    // A worker that is running the leaver's review may no longer report its verdict.
    const lease_until = attempt.stage === 'in_review' ? 0 : attempt.lease_until
    await saveAttempt(scope, attempt, { ...attempt, ...BY_A_PERSON, turn_id: 0, lease_until })
  }

  const labels = (some: typeof open) => some.map(({ creative_id }) => `#${creative_id}`)
  return [
    consequence('ended', { what: 'attempts', noun: 'attempt', labels: labels(own) }),
    consequence('ended', {
      what: 'reviews',
      noun: 'review',
      labels: labels(reviewed),
      remark: 'left to a person',
    }),
  ]
}
