import { isTrashed, pathUnder, TRASH } from '../access/place.js'
import type { WriteScope } from '../commands/scope.js'
import { type Creative, linksTo } from './creatives.js'
import { makeRoom } from './positions.js'
import { refuseInbox, refuseWidening, rehome } from './relocate.js'
import type { WorkingSet } from './working-set.js'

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
}
