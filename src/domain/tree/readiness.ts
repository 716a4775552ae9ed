import { chainOf } from '../access/index.js'
import { isFinished } from './blockers.js'
import { type Creative, isLeaf, isLink, type Readiness } from './creatives.js'
import type { WorkingSet } from './working-set.js'

/** Whether no work may start on it or under it. */
export function isStopped(creative: Creative): boolean {
  const { stopped_above, open_blockers, hold, archived } = creative
  return stopped_above || open_blockers > 0 || hold !== '' || archived
}

/** Whether no work may go on at this Creative itself. */
export function isWaiting(creative: Creative): boolean {
  return isStopped(creative) || creative.open_questions > 0
}

export function stateOf(creative: Creative): Readiness {
  if (isFinished(creative) || isLink(creative)) return 'closed'
  return isLeaf(creative) && !isWaiting(creative) ? 'workable' : 'waiting'
}

/**
 * Propagates blocked, held and archived states down. A subtree is visited only when its state
 * changes.
 */
export async function settleReadiness(set: WorkingSet): Promise<void> {
  await set.loadAncestors(set.all().filter((row) => set.before(row)?.path !== row.path))

  const reloaded = new Set<number>()
  for (const row of inherit(set)) {
    const before = set.before(row)
    if (!before || before.children === 0 || isStopped(before) === isStopped(row)) continue
    if (chainOf(before).some((id) => reloaded.has(id))) continue
    reloaded.add(row.id)
    await set.loadDescendants(row)
  }

  for (const row of reloaded.size > 0 ? inherit(set) : set.all()) row.state = stateOf(row)
}

/** Tells the modules that come later of the waits that a saved change has ended. */
export function announceWaits(set: WorkingSet): void {
  const ids: number[] = []
  for (const row of set.all()) {
    const before = set.before(row)
    if (!before || !isWaiting(before) || isFinished(before)) continue

    if (!isWaiting(row) || isFinished(row) || row.parent_id !== before.parent_id) ids.push(row.id)
    if (row.open_questions > 0 && isFinished(row))
      set.scope.happened.push({ kind: 'finished_asking', id: row.id })
  }
  if (ids.length > 0) set.scope.happened.push({ kind: 'wait_ended', ids })
}

/** Returns the rows from the top down. A child's path is always longer than its parent's. */
function inherit(set: WorkingSet): Creative[] {
  const rows = set.all().sort((a, b) => a.path.length - b.path.length)
  for (const row of rows) {
    if (row.parent_id === 0) row.stopped_above = false
    else if (set.has(row.parent_id)) row.stopped_above = isStopped(set.get(row.parent_id))
  }
  return rows
}
