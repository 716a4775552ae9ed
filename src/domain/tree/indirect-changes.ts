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
  const changedIn = (...columns: (keyof Creative)[]): Creative[] =>
    set.all().filter((row) => columns.some((key) => (set.before(row) ?? row)[key] !== row[key]))

  // A reader gets neither the blockers nor the links whose target is out of their sight.
  const moved = changedIn('path', 'owner_id').map(({ id }) => id)
  const links = await linksTo(tx, moved)
  const edges = await blockings.find(tx, { index: 'blocker', equal: [moved] })
  const waiting = await creatives.get(tx, unique(edges.map((edge) => edge.creative_id)))

  // What is under an archived row reads as archived, also where it was stopped already.
  const archivedWith: Creative[][] = []
  for (const row of changedIn('archived'))
    if (row.children > 0) archivedWith.push(await descendantsOf(tx, row))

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
