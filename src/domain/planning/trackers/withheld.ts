import { LIMITS, shorten } from '../../core/index.js'
import { isFinished, isLeaf, isStopped, saveTree, WorkingSet } from '../../tree/index.js'
import type { Findings } from '../import/findings.js'
import type { Arrival } from './arrival.js'
import { BLOCKED, type Format, TRACKER_NAMES } from './item.js'

/**
 * Puts on hold what the tracker withholds and no blocker stops. Call it after the save, which
 * settles that. A hold stops a whole subtree, so it goes on leaves alone: the tracker may well
 * offer the children.
 */
export async function holdWithheld(
  saved: WorkingSet,
  arrivals: readonly Arrival[],
  format: Format,
  findings: Findings,
): Promise<void> {
  const held = new WorkingSet(saved.scope)
  for (const { item, row, known, ownWork } of arrivals) {
    const leaf = ownWork ?? row
    if (known || !item.withheld || !isLeaf(leaf) || isFinished(leaf)) continue

    const { reason, kind } = item.withheld
    const isCovered = { blocked: isStopped(leaf), taken: leaf.assignee_id !== 0, held: false }[kind]
    if (!isCovered)
      held.edit(leaf).hold = `${shorten(reason, LIMITS.name.max)} in ${TRACKER_NAMES[format]}`
    if (!isCovered || reason !== BLOCKED) findings.add('withheld', `${item.id}: ${reason}`)
  }
  await saveTree(held)
  // The answer shows the rows of the first save.
  for (const row of held.all()) if (saved.has(row.id)) Object.assign(saved.get(row.id), row)
}
