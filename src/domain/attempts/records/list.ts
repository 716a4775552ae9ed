import type { NextStep } from '../../../ports/index.js'
import { defineCommand, field, isoTime, present, type Scope, step } from '../../core/index.js'
import { type Cost, costField, costMark, loadCostOf, requireCreative } from '../../tree/index.js'
import type { Attempt } from '../attempts.js'
import { attemptLine, type AttemptPayload, attemptPayloads } from '../payload.js'
import { OPEN_STAGES } from '../rules.js'
import { findAttempts } from './find.js'

const STAGES = [...OPEN_STAGES, 'landed', 'failed', 'abandoned'] as const
const PAGE = { least: 1, usual: 20, most: 100 }

export interface ListedAttempt extends AttemptPayload {
  /** When it came to its stage. */
  readonly updated_at: string
  readonly cost?: Cost
}

export interface AttemptList {
  readonly attempts: readonly ListedAttempt[]
  readonly next?: readonly NextStep[]
}

export const listAttempts = defineCommand({
  name: 'attempt_list',
  description: "List agents' attempts on tasks, newest first, with their stages and costs.",
  group: 'tasks',
  reach: 'unlisted',
  input: () => ({
    under: field.id('Only on this Creative and those under it').optional(),
    stage: field.choiceList(`Only in these stages: ${STAGES.join(', ')}`, STAGES).optional(),
    limit: field.ranged('Attempts to list', PAGE),
    before: field.id('Only those older than this attempt').optional(),
  }),
  kind: 'read',
  async run({ under, stage, limit, before }, scope): Promise<AttemptList> {
    const found = await findAttempts(scope, {
      top: under === undefined ? undefined : await requireCreative(scope, under, 'read'),
      stages: stage,
      level: 'read',
      descending: true,
      after: before,
      limit: limit + 1,
    })
    const rows = found.slice(0, limit).map(({ attempt }) => attempt)
    const more = { under, stage: stage?.join(), limit, before: rows.at(-1)?.id }
    return {
      attempts: await listed(scope, rows),
      ...(found.length > limit && { next: [step('Earlier', 'attempt_list', more)] }),
    }
  },
  render: ({ attempts }) => attempts.map(listedLine).join('\n') || 'There are no such attempts.',
})

async function listed(scope: Scope, rows: readonly Attempt[]): Promise<ListedAttempt[]> {
  const [payloads, costOf] = await Promise.all([
    attemptPayloads(scope, rows),
    loadCostOf(
      scope,
      rows.flatMap((row) => row.spendings),
    ),
  ])
  return rows.map((row, at) => ({
    ...present(payloads[at], 'payload of an attempt'),
    updated_at: isoTime(row.updated_at),
    ...costField(costOf(row.spendings)),
  }))
}

function listedLine(attempt: ListedAttempt): string {
  const { id, agent, cost } = attempt
  return `${attemptLine(attempt)} (attempt ${id} by ${agent}${cost ? `, ${costMark(cost)}` : ''})`
}
