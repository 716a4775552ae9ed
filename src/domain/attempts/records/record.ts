import type { NextStep } from '../../../ports/index.js'
import { formatNumber, prefixLines } from '../../core/index.js'
import { agentCostLines, type CostByAgent } from '../../tree/index.js'
import { attemptLine } from '../payload.js'
import { keptBranchOf, remarksText, shortCommit, stepTitle } from '../words.js'
import { type DiffSize, sizeText } from './diff-page.js'
import type { ListedAttempt } from './list.js'
import type { ShownStep } from './shown-steps.js'

export interface AttemptRecord extends ListedAttempt {
  readonly cost?: CostByAgent
  /** Of the work that it last submitted. */
  readonly diff?: DiffSize
  readonly log_length: number
  /** The last 10 of the task's other attempts, newest first. */
  readonly other_attempts?: readonly number[]
  /** The newest that fit, oldest first. */
  readonly steps: readonly ShownStep[]
  readonly next?: readonly NextStep[]
}

/** Each line of the text is marked, so that none can pass for one of ours. */
export function stepText(step: ShownStep): string {
  const { text = '', line_comments = [], text_offset = 0, text_length } = step
  const said = remarksText({ comments: text, line_comments }).trimEnd()
  const range = `${formatNumber(text_offset + 1)} to ${formatNumber(text_offset + text.length)}`
  return [
    ...(said === '' ? [] : [prefixLines(said, '  > ')]),
    ...(text_length
      ? [`  Step ${step.id}: characters ${range} of ${formatNumber(text_length)}`]
      : []),
  ].join('\n')
}

/** All but the steps. */
export function attemptFacts(record: AttemptRecord, time = (iso: string) => iso): string[] {
  const { id, agent, into, commit, base = '', diff, cost, why, ended_at, other_attempts } = record
  const branch = keptBranchOf(record)
  const size = record.changed && diff ? sizeText(diff) : 'it changes nothing'
  return [
    `Attempt ${id} by ${agent} for ${into}, begun ${time(record.created_at)}${ended_at ? `, ended ${time(ended_at)}` : ''}`,
    ...(commit ? [`Commit ${shortCommit(commit)} on ${shortCommit(base)}: ${size}`] : []),
    ...(branch ? [`What it wrote is on the branch ${branch}.`] : []),
    ...(why ? [prefixLines(why, '  > ')] : []),
    ...(cost ? agentCostLines(cost) : []),
    ...(other_attempts
      ? [`The task also had: ${other_attempts.map((id) => `attempt ${id}`).join(', ')}`]
      : []),
  ]
}

export function attemptText(record: AttemptRecord): string {
  const history = record.steps.flatMap((step) => [
    `Round ${step.round}: ${stepTitle(step)}`,
    stepText(step),
  ])
  return [attemptLine(record), ...attemptFacts(record), ...history].filter(Boolean).join('\n')
}
