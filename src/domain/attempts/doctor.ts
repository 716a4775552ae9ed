import type { Findings } from '../core/index.js'
import { checkAttemptMarks } from '../tree/index.js'
import { type Attempt, attempts } from './attempts.js'
import { isOpen } from './rules.js'
import { totalsOf } from './usage.js'

/** An attempt's totals follow from its spendings, and a task's marks from its last attempt. */
export async function checkAttempts(findings: Findings): Promise<void> {
  const last = new Map<number, { attempt_id: number; attempt_stage: Attempt['stage'] }>()
  for await (const rows of attempts.scan(findings.tx)) {
    await findings.columns(
      attempts,
      rows.map((row) => [row, totalsOf(row.spendings)]),
    )
    for (const row of rows)
      last.set(row.creative_id, { attempt_id: isOpen(row) ? row.id : 0, attempt_stage: row.stage })
  }
  await checkAttemptMarks(findings, last)
}
