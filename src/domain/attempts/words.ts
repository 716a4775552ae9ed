// How the parts of an attempt are worded. The console uses these too, so no command is imported here.
import { branchOf } from '../../ports/index.js'
import { formatNumber } from '../core/index.js'
import type { AttemptPayload } from './payload.js'
import { LOG_LENGTH } from './records/logs.js'
import type { Remarks } from './records/remarks.js'
import type { StepKind } from './records/steps.js'

export function shortCommit(commit: string): string {
  return commit.slice(0, 10)
}

/** Where the work of an attempt that ended without landing stays, if it wrote anything. */
export function keptBranchOf({
  id,
  creative_id,
  created_at,
  stage,
}: AttemptPayload): string | undefined {
  if (stage !== 'failed' && stage !== 'abandoned') return undefined
  return branchOf({ task: creative_id, attempt: id, began: Date.parse(created_at) })
}

const WORDS: Record<StepKind, (by: string) => string> = {
  worked: (by) => `${by} submitted`,
  paused: (by) => `${by} paused for the answer`,
  agent_failed: (by) => `${by} failed`,
  asked: (by) => `${by} asked a question`,
  answered: (by) => `${by} settled the question`,
  check_passed: () => 'The check passed',
  check_failed: () => 'The check failed',
  approved: (by) => `${by} approved`,
  sent_back: (by) => `${by} sent back`,
  no_verdict: (by) => `${by} gave no verdict`,
  conflict: () => 'It conflicts with the target',
  merged_check_passed: () => 'Its merge with the target may land',
  merged_check_failed: () => 'Merged with the target, it failed',
  landed: () => 'It landed',
  released: () => 'It had to wait',
  abandoned: () => 'It was abandoned',
}

export function stepTitle({
  kind,
  by,
  commit,
}: {
  kind: StepKind
  by: string
  commit?: string
}): string {
  return WORDS[kind](by) + (commit ? ` (${shortCommit(commit)})` : '')
}

/** As one text, such as the next round is told. */
export function remarksText({ comments, line_comments }: Remarks): string {
  const lines = line_comments.map(
    ({ path, line, text }) => `${path}${line === undefined ? '' : `:${line}`}: ${text}`,
  )
  return [comments, lines.join('\n')].filter((part) => part.trim() !== '').join('\n\n')
}

export function droppedText(dropped: number): string {
  return `[${formatNumber(dropped)} characters were dropped: a log keeps its last ${formatNumber(LOG_LENGTH)}.]`
}
