import { allows, LEVELS, sharedAt } from '../access/index.js'
import { byId, type Level, type Scope } from '../core/index.js'
import { type Creative, creatives, descendantsOf, FEW } from './creatives.js'

/**
 * All on which the caller might have a level that it lacks elsewhere, if that is fewer than `most`:
 * what is shared with it, and what it owns. It spares a guest a walk through the rest of the tree,
 * and is still to be checked with `see`.
 */
export async function smallReach(
  { tx, actor }: Scope,
  most = FEW,
  level: Level = 'read',
): Promise<Creative[] | undefined> {
  if (allows(actor.access, level)) return undefined

  // In a script's run, it may be another actor who lacks the level.
  const owners = [actor, ...(actor.limitedBy ?? [])].filter(({ access }) => !allows(access, level))
  const [sharedIds, owned] = await Promise.all([
    sharedAt(tx, actor, LEVELS.slice(LEVELS.indexOf(level))),
    creatives.find(tx, { index: 'owner', equal: [owners.map(({ id }) => id)], limit: most }),
  ])
  if (sharedIds.length >= most) return undefined

  const reach = byId(owned)
  const shared = await creatives.get(tx, sharedIds)
  for (const top of shared.sort((a, b) => a.path.length - b.path.length)) {
    if (reach.size >= most || top.children >= most) return undefined
    if (reach.has(top.id)) continue

    const below = top.children > 0 ? await descendantsOf(tx, top, most) : []
    for (const row of [top, ...below]) reach.set(row.id, row)
  }
  return reach.size < most ? [...reach.values()] : undefined
}
