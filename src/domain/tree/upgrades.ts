import type { Writer } from '../../ports/index.js'
import { ancestorIds, isTrashed } from '../access/index.js'
import { byId, Findings, unique } from '../core/index.js'
import { type Creative, creatives, isLink } from './creatives.js'
import { deriveTree } from './doctor.js'
import { formerPlaces, type Spot } from './former-places.js'
import { POSITION_GAP } from './positions.js'
import { trashings } from './trash.js'

/** Format 1 counted no work under a note, and reopened a group whose tasks were all archived. */
export async function rollUpAgain(tx: Writer): Promise<void> {
  const stored = await creatives.find(tx, { index: 'id' })
  const rows = deriveTree(stored, new Findings(tx), wasFinished)
  await new Findings(tx, tx).columns(
    creatives,
    stored.map((row) => [row, rows.get(row.id) ?? row]),
  )
}

/** For the children of a group in which none counts. A link reads as a note once its origin is archived. */
function wasFinished(children: readonly Creative[]): boolean {
  const tasks = children.filter((row) => !row.note || (isLink(row) && row.progress === 1))
  return tasks.length > 0 && tasks.every((row) => row.progress === 1)
}

/** In format 1, an entry's `child_ids` were the children that had moved up into its place. */
export async function fillFormerPlaces(tx: Writer): Promise<void> {
  const entries = byId(await trashings.find(tx, { index: 'id' }))
  const named = [...entries.values()].flatMap(({ id, child_ids }) => [id, ...child_ids])
  const rows = byId(await creatives.get(tx, unique(named)))
  const homeOf = (row: Creative) => ancestorIds(row).findLast((id) => !entries.has(id))

  const trashed = [...rows.values()].filter(isTrashed)
  const places = new Map<number, Spot>(trashed.map((row) => [row.id, row]))
  // The first delete that moved a child has the last word.
  trashed.sort((a, b) => b.updated_at - a.updated_at || a.path.length - b.path.length)
  for (const parent of trashed) {
    const children = entries.get(parent.id)?.child_ids.flatMap((id) => rows.get(id) ?? []) ?? []
    for (const [at, child] of children.entries()) {
      if (homeOf(child) === homeOf(parent))
        places.set(child.id, { parent_id: parent.id, position: at * POSITION_GAP })
    }
  }

  await formerPlaces.insert(
    tx,
    [...places].map(([id, { parent_id, position }]) => ({ id, parent_id, position })),
  )
  await trashings.update(
    tx,
    [...entries.keys()].map((id) => ({ id, child_ids: [] })),
  )
}
