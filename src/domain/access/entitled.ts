import type { Reader } from '../../ports/index.js'
import { firstById, type Level, unique } from '../core/index.js'
import { actors, actorsById, isDeactivated, type StoredActor } from './actors.js'
import { allows, LEVELS } from './levels.js'
import { chainOf, type Place } from './place.js'
import { EVERYONE, shares } from './shares.js'

/**
 * The active actors who might have a level at any of the places, by rising id: its owner, those with
 * such a share, and those who have the level by default. They are still to be checked with `Access`.
 */
export async function mayHaveLevel(
  tx: Reader,
  places: readonly Place[],
  needed: Level,
  { gt = [0], limit }: { gt?: [number]; limit?: number } = {},
): Promise<StoredActor[]> {
  const enough = LEVELS.filter((level) => allows(level, needed))
  const equal = [unique(places.flatMap(chainOf)), enough]
  const given = (await shares.find(tx, { index: 'level', equal })).map((share) => share.actor_id)
  const namedIds = [...places.map((place) => place.owner_id), ...given].filter((id) => id > gt[0])

  const [named, ...byDefault] = await Promise.all([
    actorsById(tx, namedIds),
    ...(given.includes(EVERYONE) ? LEVELS : enough).map((level) =>
      actors.find(tx, { index: 'standing', equal: [0, level], gt, limit }),
    ),
  ])
  const active = [...named.values()].filter((one) => !isDeactivated(one))
  return firstById([active, ...byDefault], { limit })
}
