import type { Reader } from '../../../ports/index.js'
import {
  defineTable,
  integer,
  json,
  oneOf,
  type RowOf,
  text,
  type WriteScope,
} from '../../core/index.js'
import type { Attempt } from '../attempts.js'
import { type AttemptEvent, interlude } from '../rules.js'
import type { LineComment, Remarks } from './remarks.js'
import { plainOutput } from './logs.js'

export type StepKind =
  | 'worked'
  | 'paused'
  | 'agent_failed'
  | 'asked'
  | 'answered'
  | 'check_passed'
  | 'check_failed'
  | 'approved'
  | 'sent_back'
  | 'no_verdict'
  | 'conflict'
  | 'merged_check_passed'
  | 'merged_check_failed'
  | 'landed'
  | 'released'
  | 'abandoned'

/** What has happened in each attempt. Each comes with a change to the attempt, which is the event. */
export const steps = defineTable('attempt_steps', {
  columns: {
    attempt_id: integer,
    round: integer,
    kind: oneOf<StepKind>(),
    actor_id: integer,
    commit: text,
    /** The agent's report, the check's output, the review's comments, or the cause. */
    text,
    line_comments: json<readonly LineComment[]>(),
    created_at: integer,
  },
  indexes: { attempt: ['attempt_id'] },
})

export type Step = RowOf<typeof steps>

/** What a step keeps beyond its event. */
export interface StepNotes {
  readonly report?: string
  readonly remarks?: Remarks
}

export async function recordStep(
  { tx, actor, now }: WriteScope,
  attempt: Attempt,
  event: AttemptEvent,
  { report = '', remarks }: StepNotes,
): Promise<void> {
  const told = tell(attempt, event, report)
  if (!told || (await isRepeat(tx, attempt, told))) return

  // A worker reports for the reviewer that it runs.
  const isVerdict = ['approved', 'sent_back', 'no_verdict'].includes(event.kind)
  const isRelayed = isVerdict && actor.id === attempt.agent_id
  await steps.insertLater(tx, [
    {
      attempt_id: attempt.id,
      round: attempt.round,
      kind: told.kind,
      actor_id: isRelayed ? attempt.reviewer_id : actor.id,
      commit: 'commit' in event ? event.commit : '',
      text: remarks?.comments ?? told.text,
      line_comments: remarks?.line_comments ?? [],
      created_at: now,
    },
  ])
}

type Told = Pick<Step, 'kind' | 'text'>

function tell(before: Attempt, event: AttemptEvent, report: string): Told | undefined {
  switch (event.kind) {
    case 'taken':
      return undefined
    case 'worked':
      return { kind: interlude(before) ? 'paused' : 'worked', text: report }
    case 'checked':
    case 'merged_check': {
      const check = event.kind === 'checked' ? 'check' : event.kind
      const result = event.passed ? 'passed' : 'failed'
      return { kind: `${check}_${result}`, text: plainOutput(event.output) }
    }
    case 'conflict':
      return { kind: event.kind, text: event.files.join('\n') }
    case 'sent_back':
      return { kind: event.kind, text: event.comments }
    case 'asked':
    case 'answered':
    case 'approved':
    case 'landed':
      return { kind: event.kind, text: '' }
    case 'released':
      return event.why === '' ? undefined : { kind: event.kind, text: event.why }
    case 'agent_failed':
    case 'no_verdict':
    case 'abandoned':
      return { kind: event.kind, text: plainOutput(event.why) }
  }
}

/** A worker that waits lets go again and again, for the same cause. */
async function isRepeat(tx: Reader, { id }: Attempt, told: Told): Promise<boolean> {
  if (told.kind !== 'released') return false
  const last = await steps.first(tx, { index: 'attempt', equal: [id], descending: true })
  return last?.kind === told.kind && last.text === told.text
}
