import { isTrashed, ownsAlone, sharedAt } from '../../access/index.js'
import { type Growth, byId, groupBy, type Scope } from '../../core/index.js'
import { type Creative, creatives, see } from '../../tree/index.js'

/**
 * Gives how many children the caller would be shown under any of the parents, without loading
 * them: under a readable parent only a link, or a child with a share of its own, can be hidden.
 */
export async function loadChildCounts(
  scope: Scope,
  all: readonly Creative[],
  includeArchived: boolean,
): Promise<(parent: Creative) => number> {
  const { tx, actor } = scope
  const parents = byId(all.filter((parent) => parent.children > 0))
  const mayBeDenied = [...parents.values()].some((parent) => !ownsAlone(actor, parent))

  const denied = mayBeDenied
    ? await creatives.get(tx, await sharedAt(tx, actor, ['no_access']))
    : []
  const links = await creatives.find(tx, { index: 'parent', equal: [[...parents.keys()]], gt: [0] })
  const doubtful = [...byId([...denied, ...links]).values()].filter(
    (row) => parents.has(row.parent_id) && !isTrashed(row) && (includeArchived || !row.archived),
  )

  const seen = (await see(scope, doubtful)).filter(
    ({ content }) => includeArchived || !content.archived,
  )
  const shown = byId(seen.map(({ node }) => node))
  const hidden = groupBy(
    doubtful.filter((row) => !shown.has(row.id)),
    (row) => row.parent_id,
  )
  return ({ id, children, archived_children }) =>
    children - (includeArchived ? 0 : archived_children) - (hidden.get(id)?.length ?? 0)
}

export const WITH_LINKS: Growth = {
  with: 'target',
  in: ['creatives.parent', 'shares'],
  why: 'To count the children of a Creative, it checks each link among them.',
}
