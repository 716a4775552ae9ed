import type { Reader } from '../../ports/index.js'
import {
  allows,
  chainOf,
  EVERYONE,
  isTrashed,
  loadAccess,
  parentPlace,
  type Place,
  shares,
} from '../access/index.js'
import { byId, eventKind, type Scope, type Sighting, unique } from '../core/index.js'
import { creatives, descriptions } from './creatives.js'

type Spot = Place & { readonly origin_id: number }

export const creativeEvents = eventKind(creatives, {
  subject: 'creative',
  verb({ action, cells: { path }, before }) {
    if (action === 'deleted') return 'purged'
    if (!before || path === undefined || path === before.path) return undefined
    if (isTrashed(before) === isTrashed({ path })) return 'moved'
    return isTrashed(before) ? 'undeleted' : 'deleted'
  },
  keptOfNew: [],
  fields: {
    path: 'ancestors',
    owner_id: 'owner',
    title: 'description',
    description_length: 'description',
    assignee_id: 'assignee',
    claimed: 'assignee',
    stopped_above: 'state',
    spent: 'cost',
    attempt_id: 'attempt',
    attempt_stage: 'attempt',
    least_id: null,
    own_progress: null,
    children: null,
    archived_children: null,
    counted_children: null,
    done_children: null,
    progress_sum: null,
    version: null,
    updated_at: null,
  },
  parts: { description: descriptions },
  isExact: true,
  placedBy: ['path', 'owner_id'],
  locate: (rows): Spot[] =>
    rows.map(({ id, path, owner_id, origin_id }) => ({ id, path, owner_id, origin_id })),
  async see(scope, spots) {
    const origins = byId(
      await load(
        scope.tx,
        spots.map((spot) => spot.origin_id),
      ),
    )
    const access = await loadAccess(scope.tx, [...spots, ...origins.values()], scope.actor)
    return spots
      .filter((spot) =>
        [spot, origins.get(spot.origin_id) ?? spot].every((place) =>
          access.allows(scope.actor, place, 'read'),
        ),
      )
      .map((place) => ({ id: place.id, place }))
  },
})

/** For those who may see a share, and for those to whom it gives or takes something. */
export const shareEvents = eventKind(shares, {
  subject: 'share',
  verb: () => 'changed',
  isAboutOthers: true,
  locate: (rows) =>
    rows.map(({ creative_id, actor_id, level }) => ({ id: creative_id, actor_id, level })),
  async see({ tx, actor }, all) {
    const rows = byId(
      await load(
        tx,
        all.map(({ id }) => id),
      ),
    )
    const access = await loadAccess(tx, [...rows.values()], actor)
    const ownIds = [EVERYONE, actor.id, ...(actor.limitedBy ?? []).map(({ id }) => id)]
    // An actor's own share also overrides what everyone has further down.
    const isOwn = all.some(({ actor_id }) => actor_id !== EVERYONE && ownIds.includes(actor_id))
    const aboveOpen = new Set(isOwn ? (await openToEveryone(tx)).flatMap(chainOf) : [])

    return all.flatMap(({ id, actor_id, level }) => {
      const place = rows.get(id)
      const parent = place && parentPlace(place)
      const here = place ? access.level(actor, place) : 'no_access'
      const around = parent ? access.level(actor, parent) : actor.access
      const mayHaveRead =
        [level, here, around].some((one) => allows(one, 'read')) ||
        (actor_id !== EVERYONE && aboveOpen.has(id))
      return here === 'admin' || (ownIds.includes(actor_id) && mayHaveRead) ? { id, place } : []
    })
  },
})

/**
 * Gives, for what hangs on one of the Creatives, where it is if the caller may know of it. The
 * trash counts, since a reader may lag. Only operators know of what hung on a purged one.
 */
export async function loadSightings(
  { tx, actor }: Scope,
  creativeIds: readonly number[],
): Promise<(creativeId: number) => Omit<Sighting, 'id'> | undefined> {
  const rows = byId(await load(tx, creativeIds))
  const access = await loadAccess(tx, [...rows.values()], actor)
  return (id) => {
    const place = rows.get(id)
    const isKnown = place ? access.allows(actor, place, 'read') : actor.operator && !actor.limitedBy
    return isKnown ? { place } : undefined
  }
}

async function openToEveryone(tx: Reader): Promise<Spot[]> {
  const rows = await shares.find(tx, { index: 'actor', equal: [EVERYONE] })
  return load(
    tx,
    rows.filter(({ level }) => allows(level, 'read')).map(({ creative_id }) => creative_id),
  )
}

function load(tx: Reader, ids: readonly number[]): Promise<Spot[]> {
  return creatives.get(
    tx,
    unique(ids).filter((id) => id !== 0),
  )
}
