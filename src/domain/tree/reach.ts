import { allows, sharedAt } from '../access/index.js'
import { byId, type Scope } from '../core/index.js'
import { type Creative, creatives, descendantsOf, FEW } from './creatives.js'

/**
 * All that a guest might read, if that is few: what is shared with them, and what they own. It
 * spares them a walk through the rest of the tree, and is still to be checked with `see`.
 */
export async function smallReach({ tx, actor }: Scope): Promise<Creative[] | undefined> {
  if (allows(actor.access, 'read')) return undefined

  const sharedIds = await sharedAt(tx, actor, ['read', 'feedback', 'write', 'admin'])
  if (sharedIds.length >= FEW) return undefined

  // In a script's run, it may be another actor who is the guest.
  const owners = [actor, ...(actor.limitedBy ?? [])].filter(({ access }) => !allows(access, 'read'))
  const owned = await creatives.find(tx, {
    index: 'owner',
    equal: [owners.map(({ id }) => id)],
    limit: FEW,
  })

  const reach = byId(owned)
  const shared = await creatives.get(tx, sharedIds)
  for (const top of shared.sort((a, b) => a.path.length - b.path.length)) {
    if (reach.size >= FEW || top.children >= FEW) return undefined
    if (reach.has(top.id)) continue

    const below = top.children > 0 ? await descendantsOf(tx, top, FEW) : []
    for (const row of [top, ...below]) reach.set(row.id, row)
  }
  return reach.size < FEW ? [...reach.values()] : undefined
}
