import type { Creative } from './creatives.js'
import type { WorkingSet } from './working-set.js'

export function isHeldByFailure({ attempt_stage, hold, state }: Creative): boolean {
  return attempt_stage === 'failed' && hold !== '' && state !== 'closed'
}

/** Tells the module `attempts` which failures wait for a person. A later hold has a cause of its own. */
export function announceFailures(set: WorkingSet): void {
  for (const row of set.all()) {
    const before = set.before(row) ?? row
    const waits = isHeldByFailure(row)
    const isLaterHold = before.attempt_stage === 'failed' && before.hold === ''
    if (waits !== isHeldByFailure(before) && !isLaterHold)
      set.scope.happened.push({ kind: 'failure', id: row.id, waits })
  }
}
