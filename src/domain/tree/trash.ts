import { isTrashed, pathUnder, TRASH } from '../access/index.js'
import { defineTable, json, type WriteScope } from '../core/index.js'
import { type Creative, linksTo } from './creatives.js'
import { makeRoom } from './positions.js'
import { refuseInbox, refuseWidening, rehome } from './relocate.js'
import type { WorkingSet } from './working-set.js'

/** By the id of a deleted Creative: what an undelete has to fetch back with it. */
export const trashings = defineTable('trashings', {
  columns: { child_ids: json<number[]>(), link_ids: json<number[]>() },
})

/** Puts a Creative, and the links to it, in the trash. Its children take its place. */
export async function trashCreative(
  scope: WriteScope,
  set: WorkingSet,
  creative: Creative,
): Promise<void> {
  refuseInbox(creative, 'deleted')
  const trashed = set.revise(creative)
  const descendants = await set.loadDescendants(trashed)
  const children = descendants.filter((row) => row.parent_id === creative.id)

  if (children.length > 0) {
    const positions = await makeRoom(set, creative.path, { after: creative }, children.length)
    rehome(descendants, pathUnder(creative), creative.path, creative.owner_id)
    children.forEach((child, at) =>
      Object.assign(set.revise(child), { parent_id: creative.parent_id, position: positions[at] }),
    )
    await refuseWidening(scope, set, creative, descendants)
  }

  const links = (await linksTo(scope.tx, [creative.id])).filter((link) => !isTrashed(link))
  for (const row of [trashed, ...links.map((link) => set.revise(link))]) row.path = TRASH + row.path

  const idsOf = (rows: readonly Creative[]) => rows.map((row) => row.id)
  await trashings.insert(scope.tx, [
    { id: creative.id, child_ids: idsOf(children), link_ids: idsOf(links) },
    ...links.map(({ id }) => ({ id, child_ids: [], link_ids: [] })),
  ])
}
