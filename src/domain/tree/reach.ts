import { allows, LEVELS, sharedAt, TOP_PATH } from '../access/index.js'
import { byId, type Level, type Scope } from '../core/index.js'
import { type Creative, creatives, descendantsOf, FEW } from './creatives.js'
import { leastIdWithin } from './least-ids.js'

/**
 * All on which the caller might have a level that it lacks elsewhere, if that is fewer than `most`:
 * what is shared with it, and what it owns. It spares a guest a walk through the rest of the tree,
 * and is still to be checked with `see`.
 */
export async function smallReach(
  scope: Scope,
  most = FEW,
  level: Level = 'read',
): Promise<Creative[] | undefined> {
  const grants = await grantsOf(scope, level, most)
  if (!grants) return undefined

  const reach = byId(grants.owned)
  for (const top of grants.shared.sort((a, b) => a.path.length - b.path.length)) {
    if (reach.size >= most || top.children >= most) return undefined
    if (reach.has(top.id)) continue

    const below = top.children > 0 ? await descendantsOf(scope.tx, top, most) : []
    for (const row of [top, ...below]) reach.set(row.id, row)
  }
  return reach.size < most ? [...reach.values()] : undefined
}

/** The roots that a guest might read, in their order, if it has few shares. */
export async function rootsInReach(scope: Scope): Promise<Creative[] | undefined> {
  const grants = await grantsOf(scope, 'read', FEW)
  if (!grants) return undefined

  return [...byId([...grants.shared, ...grants.owned]).values()]
    .filter(({ path }) => path === TOP_PATH)
    .sort((a, b) => a.position - b.position || a.id - b.id)
}

/**
 * The caller has the level on no workable task with a lower id. It is 0 where that is not known,
 * and `Infinity` if there is no such task.
 */
export async function leastWorkableInReach(scope: Scope, level: Level): Promise<number> {
  const grants = await grantsOf(scope, level, FEW)
  if (!grants) return 0

  const owned = grants.owned.filter(({ state }) => state === 'workable').map(({ id }) => id)
  return Math.min(...owned, ...grants.shared.map(leastIdWithin))
}

/** For a caller who lacks the level elsewhere: the tops of its shares, and all that it owns. */
async function grantsOf(
  { tx, actor }: Scope,
  level: Level,
  most: number,
): Promise<{ shared: Creative[]; owned: Creative[] } | undefined> {
  if (allows(actor.access, level)) return undefined

  // In a script's run, it may be another actor who lacks the level.
  const owners = [actor, ...(actor.limitedBy ?? [])].filter(({ access }) => !allows(access, level))
  const [sharedIds, owned] = await Promise.all([
    sharedAt(tx, actor, LEVELS.slice(LEVELS.indexOf(level))),
    creatives.find(tx, { index: 'owner', equal: [owners.map(({ id }) => id)], limit: most }),
  ])
  if (sharedIds.length >= most || owned.length >= most) return undefined
  return { shared: await creatives.get(tx, sharedIds), owned }
}
