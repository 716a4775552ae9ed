import { settleBlockers } from './blockers.js'
import { settleClaims } from './claims.js'
import { recordHistory } from './history.js'
import { settleReadiness } from './readiness.js'
import { rollUp } from './roll-up.js'
import type { WorkingSet } from './working-set.js'

/** Settles every value that follows from the changes, and writes them all. */
export async function saveTree(set: WorkingSet): Promise<void> {
  await rollUp(set)
  await settleBlockers(set)
  await settleReadiness(set)
  await settleClaims(set)
  await recordHistory(set)
  await set.write()
}
