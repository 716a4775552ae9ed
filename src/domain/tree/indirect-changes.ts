import { isTrashed } from '../access/index.js'
import { unique } from '../core/index.js'
import { blockings } from './blockers.js'
import { type Creative, creatives, descendantsOf, linksTo } from './creatives.js'
import type { WorkingSet } from './working-set.js'

type Touch = Partial<Creative> & { id: number }

/**
 * Some rows read differently after a change that wrote none of their cells. Writing the cell
 * again, as it is, makes that an event. It runs once the set is written.
 */
export async function touchIndirectChanges(set: WorkingSet): Promise<void> {
  const { tx } = set
  const moved: number[] = []
  const shelved: Creative[] = []
  for (const row of set.all()) {
    const { path, owner_id, archived } = set.before(row) ?? row
    if (path !== row.path || owner_id !== row.owner_id) moved.push(row.id)
    if (archived !== row.archived && row.children > 0) shelved.push(row)
  }
  if (moved.length + shelved.length === 0) return

  // A reader gets neither the blockers nor the links whose target is out of their sight.
  const links = await linksTo(tx, moved)
  const edges = await blockings.find(tx, { index: 'blocker', equal: [moved] })
  const waiting = await creatives.get(tx, unique(edges.map((edge) => edge.creative_id)))

  // What is under an archived row reads as archived, also where it was stopped already.
  const archivedWith: Creative[][] = []
  for (const row of shelved) archivedWith.push(await descendantsOf(tx, row))

  const touches = (rows: readonly Creative[], column: keyof Creative): Touch[] =>
    rows.filter((row) => !isTrashed(row)).map((row) => ({ id: row.id, [column]: row[column] }))
  await creatives.update(tx, touches(links, 'origin_id'))
  await creatives.update(tx, touches(waiting, 'blocked_by'))
  await creatives.update(
    tx,
    touches(
      archivedWith.flat().filter(({ id }) => !set.has(id) || !isRestated(set, set.get(id))),
      'stopped_above',
    ),
  )
}

function isRestated(set: WorkingSet, row: Creative): boolean {
  return set.before(row)?.stopped_above !== row.stopped_above
}
