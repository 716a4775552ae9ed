import type { Query } from '../../../ports/index.js'
import { actorsById } from '../../access/index.js'
import {
  type AttentionItem,
  type AttentionKind,
  codePointStart,
  quoted,
  type Scope,
  step,
} from '../../core/index.js'
import { isStopped } from '../../tree/index.js'
import { type Attempt, attempts, isLeased } from '../attempts.js'
import { tryAgain } from '../open-attempt.js'
import { reviewOf } from '../payload.js'
import { isBeingReviewed } from '../review-turns.js'
import { findAttempts, type Found } from './find.js'
import { plainOutput } from './logs.js'

/** A worker that runs takes approved work well within this time. */
const PATIENCE_MS = 60_000
const QUEUE_START = 20
const IN_A_LANE = ['working', 'checking'] as const
/** A check's result is at the end of its output. */
const OUTPUT_END = 300

const waitingReviews: AttentionKind = {
  kind: 'review',
  heading: 'Reviews',
  async find(scope, page) {
    const level = scope.actor.kind === 'person' ? 'write' : 'feedback'
    const keep = ({ attempt }: Found) => isReviewerOf(scope, attempt)
    const found = await findAttempts(scope, { ...page, stages: ['in_review'], level, keep })

    return found.map((one) => {
      const { changed, why } = one.attempt
      const id = one.task.id
      return {
        ...itemOf(
          one,
          changed ? 'waits for your review' : 'changed nothing, and waits for your review',
          why,
        ),
        next: [
          step('Read its report and checks', 'attempt_show', { id }),
          ...(changed ? [step('Read the change', 'attempt_diff', { id })] : []),
        ],
      }
    })
  },
}

const failedAttempts: AttentionKind = {
  kind: 'failed_attempt',
  heading: 'Failed attempts',
  async find(scope, page) {
    if (scope.actor.kind !== 'person') return []

    const found = await findAttempts(scope, { ...page, isUnsettled: true, level: 'write' })
    return found.map((one) => {
      const { id } = one.task
      return {
        ...itemOf(
          one,
          'ran out of rounds, and is on hold',
          `${one.attempt.why} ${causeOf(one.attempt)}`.trim(),
        ),
        next: [step('See what happened', 'attempt_show', { id }), tryAgain(id)],
      }
    })
  },
}

const waitingLandings: AttentionKind = {
  kind: 'landing',
  heading: 'Landings that wait',
  async find(scope, page) {
    if (scope.actor.kind !== 'person') return []

    const causes = new Map<number, string>()
    const isWorkedOn = leaseWatcher(scope, 'queue', ({ place }) => [place, 'landing'])
    const keep = async ({ attempt, task }: Found) => {
      const isLeft = async () =>
        scope.now > attempt.updated_at + PATIENCE_MS && !(await isWorkedOn(attempt))
      if (isStopped(task)) causes.set(attempt.id, 'The task is blocked, and lands once it is free.')
      else if (attempt.why !== '') causes.set(attempt.id, attempt.why)
      else if (await isLeft()) causes.set(attempt.id, 'No worker is landing it. Start one.')
      return causes.has(attempt.id)
    }
    const found = await findAttempts(scope, { ...page, stages: ['landing'], level: 'write', keep })

    return found.map((one) => ({
      ...itemOf(one, `waits to land on ${one.attempt.into}`, causes.get(one.attempt.id)),
      next: [step('See its attempt', 'attempt_show', { id: one.task.id })],
    }))
  },
}

/** The task of an open attempt stays its agent's, so no other worker would ever take it. */
const stalledAttempts: AttentionKind = {
  kind: 'stalled_attempt',
  heading: 'Attempts with no worker',
  async find(scope, page) {
    const { tx, actor, now } = scope
    if (actor.kind !== 'person') return []
    if (!(await attempts.first(tx, { index: 'stage', equal: [IN_A_LANE] }))) return []

    const isAtWork = leaseWatcher(scope, 'agent', (one) => [one.agent_id, one.place, IN_A_LANE])
    const keep = async ({ attempt, task }: Found) =>
      !isStopped(task) &&
      now > Math.max(attempt.updated_at, attempt.lease_until) + PATIENCE_MS &&
      !(await isAtWork(attempt))
    const found = await findAttempts(scope, { ...page, stages: IN_A_LANE, level: 'write', keep })
    const agents = await actorsById(
      tx,
      found.map(({ attempt }) => attempt.agent_id),
    )

    return found.map((one) => {
      const { agent_id, has_check, why } = one.attempt
      const { id } = one.task
      const advice = `No worker of ${agents.get(agent_id)?.name} goes on with it. Start one${has_check ? ' with a check' : ''}, or raise its limit.`
      return {
        ...itemOf(one, 'waits for a worker', `${why} ${advice}`.trim()),
        next: [
          step('See its attempt', 'attempt_show', { id }),
          step('Free it for any agent', 'attempt_stop', { id, retry: true }),
        ],
      }
    })
  },
}

export const attemptAttention = [waitingReviews, failedAttempts, waitingLandings, stalledAttempts]

/** An agent's review is a person's too once that agent does not get to it. */
async function isReviewerOf(scope: Scope, attempt: Attempt): Promise<boolean> {
  const { actor, now } = scope
  const isAgents = reviewOf(attempt) === 'agent'
  if (actor.kind === 'agent')
    return isAgents && attempt.reviewer_id === actor.id && !attempt.runs_reviewer
  if (!isAgents) return true

  const isAwaited = attempt.runs_reviewer && now < attempt.updated_at + PATIENCE_MS
  return !(isAwaited || isLeased(attempt, now) || (await isBeingReviewed(scope, attempt)))
}

function itemOf({ attempt, task }: Found, what: string, detail?: string): AttentionItem {
  return {
    id: attempt.id,
    title: `[${task.id}] ${quoted(task.title)} ${what}.`,
    detail,
    since: attempt.updated_at,
    about: { creative_id: task.id },
  }
}

function causeOf({ feedback_kind, feedback }: Attempt): string {
  const text = plainOutput(feedback).trim()
  const isLongOutput = feedback_kind.includes('check') && text.length > OUTPUT_END
  return isLongOutput ? `…${text.slice(codePointStart(text, text.length - OUTPUT_END))}` : text
}

/** Gives whether a worker holds any attempt in the same range as one, and asks once for each range. */
function leaseWatcher(
  { tx, now }: Scope,
  index: 'queue' | 'agent',
  rangeOf: (attempt: Attempt) => NonNullable<Query['equal']>,
): (attempt: Attempt) => Promise<boolean> {
  const known = new Map<string, Promise<Attempt[]>>()
  return async (attempt) => {
    const equal = rangeOf(attempt)
    const key = JSON.stringify(equal)
    const rows = known.get(key) ?? attempts.find(tx, { index, equal, limit: QUEUE_START })
    known.set(key, rows)
    return (await rows).some((one) => isLeased(one, now))
  }
}
