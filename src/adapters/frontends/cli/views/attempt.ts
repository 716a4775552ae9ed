import {
  attemptFacts,
  attemptLine,
  type AttemptRecord,
  shortCommit,
  type ShownStep,
  stepText,
  stepTitle,
} from '../../../../domain/attempts/index.js'
import { step } from '../../../../domain/core/index.js'
import type { NextStep } from '../../../../ports/index.js'
import type { Output, Paint } from '../output.js'
import { localTime } from './layout.js'

export function printAttempt(
  out: Output,
  record: AttemptRecord,
  steps: readonly ShownStep[],
): void {
  const { paint } = out
  out.raw(paint.bold(attemptLine(record)))
  out.text(attemptFacts(record, localTime).join('\n'))

  for (const [at, one] of steps.entries()) {
    if (one.round !== steps[at - 1]?.round) out.raw(`\n${paint.bold(`Round ${one.round}`)}`)
    out.raw(`${paint.dim(localTime(one.at))}  ${colourOf(one, paint)(stepTitle(one))}`)
    const text = stepText(one)
    if (text !== '') out.text(text)
  }
}

/** They name the commit that was shown, so neither can apply to later work. */
export function verdictSteps(
  shown: Pick<AttemptRecord, 'creative_id' | 'stage' | 'commit'>,
): NextStep[] {
  if (shown.stage !== 'in_review') return []

  const which = { id: shown.creative_id, commit: shortCommit(shown.commit ?? '') }
  return [
    step('Approve it', 'attempt_review', { ...which, verdict: 'approve' }),
    step('Send it back', 'attempt_review', { ...which, verdict: 'send_back', comments: '…' }),
  ]
}

function colourOf({ kind }: ShownStep, paint: Paint): (text: string) => string {
  if (/passed$|^approved$|^landed$/.test(kind)) return paint.green
  return /failed$|^conflict$|^sent_back$/.test(kind) ? paint.red : paint.cyan
}
