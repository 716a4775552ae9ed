import type { Reader, Writer } from '../../ports/index.js'
import {
  type Actor,
  defineTable,
  groupBy,
  integer,
  type Level,
  oneOf,
  type RowOf,
  unique,
} from '../core/index.js'
import { isDeactivated } from './actors.js'
import { allows, lower } from './levels.js'
import { chainOf, isInInbox, type Place } from './place.js'

/** The `actor_id` of a share to everyone. */
export const EVERYONE = 0

/** Above this, reading all the shares of some places is quicker than looking each pair up. */
const MOST_PAIRS = 5000
/** Fewer shares than this are as quick to read all at once as by place. */
const FEW_SHARES = 10

export const shares = defineTable('shares', {
  columns: { creative_id: integer, actor_id: integer, level: oneOf<Level>() },
  indexes: { actor: ['actor_id', 'level', 'creative_id'], level: ['creative_id', 'level'] },
  unique: { creative: ['creative_id', 'actor_id'] },
})

export type Share = RowOf<typeof shares>

/** The access rule, over the shares that bear on some places. */
export class Access {
  private readonly byCreative: Map<number, Share[]>

  constructor(rows: readonly Share[]) {
    this.byCreative = groupBy(rows, (share) => share.creative_id)
  }

  level(actor: Actor, place: Place): Level {
    const own = this.ownLevel(actor, place)
    return (
      actor.limitedBy?.reduce((level, other) => lower(level, this.ownLevel(other, place)), own) ??
      own
    )
  }

  private ownLevel(actor: Actor, place: Place): Level {
    if (isDeactivated(actor)) return 'no_access'
    if (place.owner_id === actor.id) return 'admin'
    return (
      this.nearestShare(actor.id, place) ??
      this.nearestShare(EVERYONE, place) ??
      (isInInbox(place) ? 'no_access' : actor.access)
    )
  }

  allows(actor: Actor, place: Place, needed: Level): boolean {
    return allows(this.level(actor, place), needed)
  }

  nearestShare(actorId: number, place: Place): Level | undefined {
    if (this.byCreative.size === 0) return undefined
    for (const id of chainOf(place)) {
      const share = this.byCreative.get(id)?.find(({ actor_id }) => actor_id === actorId)
      if (share) return share.level
    }
    return undefined
  }

  hasShares(place: Place): boolean {
    return this.byCreative.has(place.id)
  }
}

/** Whether no share can limit its access there. */
export function ownsAlone(actor: Actor, place: Place): boolean {
  return place.owner_id === actor.id && !actor.limitedBy
}

/** Everyone's access to the places; or with `only`, that actor's, which may need no look-up. */
export async function loadAccess(
  tx: Reader,
  places: readonly Place[],
  only?: Actor,
): Promise<Access> {
  const ids = unique(places.filter((place) => !only || !ownsAlone(only, place)).flatMap(chainOf))
  const equal = only ? [ids, holderIds([only])] : [ids]
  return new Access(await shares.find(tx, { index: 'creative', equal }))
}

/** As `loadAccess` for one actor. While it has few shares, the look-up is the same for any places. */
export async function loadOwnAccess(
  tx: Reader,
  places: readonly Place[],
  actor: Actor,
): Promise<Access> {
  if (places.every((place) => ownsAlone(actor, place))) return new Access([])
  const equal = [holderIds([actor])]
  const all = await shares.find(tx, { index: 'actor', equal, limit: FEW_SHARES })
  return all.length < FEW_SHARES ? new Access(all) : loadAccess(tx, places, actor)
}

/** The access of these actors to the places, however many others have a share there. */
export async function loadAccessOf(
  tx: Reader,
  places: readonly Place[],
  some: readonly Actor[],
): Promise<Access> {
  const [ids, holders] = [unique(places.flatMap(chainOf)), holderIds(some)]
  const equal = ids.length * holders.length > MOST_PAIRS ? [ids] : [ids, holders]
  return new Access(await shares.find(tx, { index: 'creative', equal }))
}

/** Those whose shares bear on the actors' access. */
function holderIds(some: readonly Actor[]): number[] {
  const all = some.flatMap((actor) => [actor, ...(actor.limitedBy ?? [])])
  return unique([EVERYONE, ...all.map(({ id }) => id)])
}

/** The Creatives that carry a share to the actor, or to everyone, at one of the levels. */
export async function sharedAt(
  tx: Reader,
  actor: Actor,
  levels: readonly Level[],
): Promise<number[]> {
  const rows = await shares.find(tx, {
    index: 'actor',
    equal: [holderIds([actor]), levels],
  })
  return unique(rows.map((share) => share.creative_id))
}

/** With no level, the share is removed. */
export async function setShare(
  tx: Writer,
  share: { creative_id: number; actor_id: number; level: Level | undefined },
): Promise<void> {
  const { creative_id, actor_id, level } = share
  await shares.delete(
    tx,
    await shares.find(tx, { index: 'creative', equal: [creative_id, actor_id] }),
  )
  if (level) await shares.insert(tx, [{ creative_id, actor_id, level }])
}

/** For Creatives that are new, and so have no shares yet. */
export async function addShares(tx: Writer, added: readonly Omit<Share, 'id'>[]): Promise<void> {
  await shares.insert(tx, added)
}
