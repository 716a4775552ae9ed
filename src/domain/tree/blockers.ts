import { isTrashed } from '../access/index.js'
import { defineTable, integer } from '../core/index.js'
import type { Creative } from './creatives.js'
import type { WorkingSet } from './working-set.js'

/** The reverse index from a blocker to the Creatives whose `blocked_by` holds it. */
export const blockings = defineTable('blockings', {
  columns: { blocker_id: integer, creative_id: integer },
  indexes: { blocker: ['blocker_id'], creative: ['creative_id'] },
})

/** A blocker that is done, archived, deleted or a note blocks nothing. */
export function isFinished(creative: Creative): boolean {
  return creative.progress === 1 || creative.archived || creative.note || isTrashed(creative)
}

export function blockingsOf({
  id,
  blocked_by,
}: Creative): { blocker_id: number; creative_id: number }[] {
  return blocked_by.map((blocker_id) => ({ blocker_id, creative_id: id }))
}

/** Counts the open blockers anew wherever a list changed, or a blocker finished or reopened. */
export async function settleBlockers(set: WorkingSet): Promise<void> {
  const { tx } = set
  const flipped: number[] = []
  const relisted: Creative[] = []
  for (const row of set.all()) {
    const before = set.before(row)
    if (before && isFinished(before) !== isFinished(row)) flipped.push(row.id)
    if (before ? before.blocked_by !== row.blocked_by : row.blocked_by.length > 0)
      relisted.push(row)
  }

  const known = relisted.filter((row) => set.before(row)).map((row) => row.id)
  await blockings.delete(tx, await blockings.find(tx, { index: 'creative', equal: [known] }))
  const waiting = (await blockings.find(tx, { index: 'blocker', equal: [flipped] })).map(
    (edge) => edge.creative_id,
  )
  await blockings.insert(tx, relisted.flatMap(blockingsOf))

  await set.load(waiting)
  const affected = [...relisted, ...waiting.map((id) => set.get(id))]
  await set.load(affected.flatMap((row) => row.blocked_by))
  for (const row of affected) {
    row.open_blockers = row.blocked_by.filter((id) => !isFinished(set.get(id))).length
  }
}
