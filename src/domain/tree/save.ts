import { isTrashed } from '../access/index.js'
import { causeOf } from '../core/index.js'
import { settleAttempts } from './attempted.js'
import { settleBlockers } from './blockers.js'
import { settleClaims } from './claims.js'
import { settleExternalIds } from './external-ids.js'
import { announceFailures } from './failures.js'
import { releaseFormerAssignees } from './former-assignees.js'
import { recordHistory } from './history.js'
import { touchIndirectChanges } from './indirect-changes.js'
import { settleLeastIds } from './least-ids.js'
import { announceWaits, settleReadiness } from './readiness.js'
import { rollUp } from './roll-up.js'
import type { WorkingSet } from './working-set.js'

/** Settles every value that follows from the changes, and writes them all. */
export async function saveTree(set: WorkingSet): Promise<void> {
  await settleExternalIds(set)
  await rollUp(set)
  await settleBlockers(set)
  await settleReadiness(set)
  settleLeastIds(set)
  await settleAttempts(set)
  await settleClaims(set)
  await releaseFormerAssignees(set)
  await recordHistory(set)
  await set.write()
  await touchIndirectChanges(set)
  announceWaits(set)
  announceFailures(set)

  for (const row of set.all()) {
    const before = set.before(row) ?? row
    const isNewlyDone = row.progress === 1 && before.progress < 1
    if (isNewlyDone && row.origin_id === 0 && !isTrashed(row) && !isTrashed(before))
      set.scope.happened.push({ kind: 'completed', id: row.id, ...causeOf(set.scope) })
  }
}
