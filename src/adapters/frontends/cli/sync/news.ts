import { toJson } from '../../../../domain/core/index.js'
import type { SyncDifference } from '../../../../domain/sync/index.js'
import type { Outcome } from './outcome.js'

/** What lasts of an outcome, and so would be said again. A box that was ticked again is over. */
export function statesOf(outcome: Outcome): string[] {
  if (outcome.kind === 'refused') return [outcome.refusal.error]
  if (outcome.kind !== 'synced') return [toJson(outcome)]

  const { conflicts, held } = outcome.answer
  return [
    ...new Set([...conflicts, ...held].filter(({ kind }) => kind !== 'unticked').map(stateOf)),
  ]
}

export function withoutSaid(outcome: Outcome, said: ReadonlySet<string> | undefined): Outcome {
  if (outcome.kind !== 'synced' || !said) return outcome

  const { answer } = outcome
  const isNew = (difference: SyncDifference) => !said.has(stateOf(difference))
  const [conflicts, held] = [answer.conflicts.filter(isNew), answer.held.filter(isNew)]
  const counts = { ...answer.counts, conflicts: conflicts.length, held: held.length }
  return { ...outcome, answer: { ...answer, conflicts, held, counts } }
}

/** Lines move with every edit. */
function stateOf(difference: SyncDifference): string {
  return toJson({ ...difference, line: undefined })
}
