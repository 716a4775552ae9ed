import type { WriteScope } from '../core/index.js'
import {
  addCost,
  MICROS_IN_A_DOLLAR,
  type Spending,
  spendingsIn,
  spentCell,
} from '../tree/index.js'
import { saveAttempt } from './apply.js'
import type { Attempt } from './attempts.js'
import type { Report } from './report-input.js'

/** Adds what a run used to its attempt and its task. A run that names no cost is counted as such. */
export async function countUsage(
  scope: WriteScope,
  attempt: Attempt,
  report: Report,
): Promise<Attempt> {
  const { outcome, cost_usd, input_tokens = 0, cached_tokens = 0, output_tokens = 0 } = report
  const hasRun = outcome === 'worked' || outcome === 'agent_failed' || outcome === 'reviewed'
  if (!hasRun && !cost_usd && input_tokens + output_tokens === 0) return attempt

  const isReviewer =
    outcome === 'reviewed' || (outcome === 'released' && attempt.stage === 'in_review')
  const spending = {
    agent_id: (isReviewer && attempt.reviewer_id) || attempt.agent_id,
    micros: Math.round((cost_usd ?? 0) * MICROS_IN_A_DOLLAR),
    input_tokens,
    cached_tokens,
    output_tokens,
    priced: cost_usd === undefined ? 0 : 1,
    unpriced: cost_usd === undefined ? 1 : 0,
  }
  const spendings = spendingsIn(spentCell([...attempt.spendings, spending]))
  const counted = { ...attempt, spendings, ...totalsOf(spendings) }
  await saveAttempt(scope, attempt, counted)
  await addCost(scope, attempt.creative_id, spending)
  return counted
}

export function totalsOf(spendings: readonly Spending[]): Pick<Attempt, 'micros' | 'unpriced'> {
  return {
    micros: spendings.reduce((sum, { micros }) => sum + micros, 0),
    unpriced: spendings.some(({ unpriced }) => unpriced > 0),
  }
}
