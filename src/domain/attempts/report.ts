import { defineCommand, fingerprint, type WriteScope } from '../core/index.js'
import { creatives, isStopped, seeIds } from '../tree/index.js'
import { applyEvent, saveAttempt } from './apply.js'
import type { Attempt } from './attempts.js'
import { isHeldWith, mayGoOn, requireOwn } from './leases.js'
import {
  attemptLine,
  attemptPayload,
  handedAttempt,
  type HandedAttempt,
  reviewOf,
} from './payload.js'
import { storeDiff } from './records/diffs.js'
import { appendLog } from './records/logs.js'
import { remarksOf } from './records/remarks.js'
import { eventOf, type Report, reportFields } from './report-input.js'
import { askForReview } from './review-turns.js'
import { type AttemptEvent, isOpen } from './rules.js'
import { countUsage } from './usage.js'

/** Enough for all the leases whose tokens are kept. */
const REPORTS_KEPT = 128

const NO_ACCESS = 'Its agent no longer has write access to the task.'

export interface Reported {
  /** As it is now. */
  readonly attempt: HandedAttempt
  /** The lease goes on: do what the stage asks for, with the same token. Otherwise let go of it. */
  readonly held: boolean
}

export const reportCommand = defineCommand({
  name: 'attempt_report',
  description:
    'Report how a step of an attempt went. It is safe to send twice. ' +
    'Of an attempt that was abandoned or taken over, only the usage counts.',
  group: 'tasks',
  reach: 'direct',
  secrets: ['token'],
  routine: true,
  input: reportFields,
  kind: 'write',
  async run(report, scope): Promise<Reported> {
    const { id, token, outcome, commit } = report
    const event = eventOf(report)
    let attempt = await requireOwn(scope, id, token)

    // Each round has a lease of its own, so no two of a lease's reports share this key.
    const key = fingerprint([token, outcome, commit, report.passed].join())
    if (!attempt.reports.includes(key)) {
      await appendLog(scope.tx, id, report.log ?? '')
      const counted = await countUsage(scope, attempt, report)
      const moved = await moveOn(scope, counted, event, report)
      attempt = { ...moved, reports: [key, ...moved.reports].slice(0, REPORTS_KEPT) }
      await saveAttempt(scope, moved, attempt)
    }

    const isSeen = (await seeIds(scope, [attempt.creative_id])).size > 0
    return {
      attempt: isSeen
        ? await handedAttempt(scope, attempt)
        : { ...(await attemptPayload(scope, { ...attempt, why: NO_ACCESS })), title: '' },
      held: isOpen(attempt) && isHeldWith(attempt, token),
    }
  },
  render: ({ attempt }) => attemptLine(attempt),
})

async function moveOn(
  scope: WriteScope,
  before: Attempt,
  event: AttemptEvent,
  report: Report,
): Promise<Attempt> {
  const isHeld = isHeldWith(before, report.token)
  // The target has moved, whoever holds the attempt by now.
  const hasLanded =
    event.kind === 'landed' && event.commit === before.merge && before.stage !== 'landed'
  if (!hasLanded && !isHeld) return before
  if (!hasLanded && !isOpen(before)) return setLease(scope, before, 0)
  if (!hasLanded && !(await mayGoOn(scope, before))) {
    return applyEvent(scope, before, { kind: 'abandoned', why: NO_ACCESS }, { lease_until: 0 })
  }

  const after = await applyEvent(
    scope,
    before,
    event,
    {
      report: report.report ?? before.report,
      session: report.session ?? before.session,
      ...(event.kind === 'approved' && { approved_by: before.reviewer_id }),
    },
    { report: report.report, remarks: report.verdict && remarksOf(report) },
  )
  if (event.kind === 'worked') await storeDiff(scope.tx, after, report)
  if (await leaseGoesOn(scope, event, after))
    return setLease(scope, after, scope.now + after.lease_ms)

  const isNewForAgent =
    after.stage === 'in_review' && before.stage !== 'in_review' && reviewOf(after) === 'agent'
  return setLease(scope, isNewForAgent ? await requestReview(scope, after) : after, 0)
}

async function leaseGoesOn(
  { tx }: WriteScope,
  { kind }: AttemptEvent,
  attempt: Attempt,
): Promise<boolean> {
  if (kind === 'released') return false
  if (attempt.stage === 'checking') return true
  if (attempt.stage === 'in_review') return attempt.runs_reviewer && reviewOf(attempt) === 'agent'
  // A blocker that has opened since keeps it from landing.
  const mayLand = attempt.stage === 'landing' && kind === 'merged_check'
  return mayLand && !isStopped(await creatives.getKnown(tx, attempt.creative_id))
}

async function requestReview(scope: WriteScope, attempt: Attempt): Promise<Attempt> {
  const turn_id = await askForReview(scope, attempt)
  if (turn_id === 0)
    return applyEvent(scope, attempt, { kind: 'no_verdict', why: 'Its reviewer got no turn.' })
  await saveAttempt(scope, attempt, { ...attempt, turn_id })
  return { ...attempt, turn_id }
}

async function setLease(scope: WriteScope, attempt: Attempt, until: number): Promise<Attempt> {
  const after = { ...attempt, lease_until: until }
  await saveAttempt(scope, attempt, after)
  return after
}
