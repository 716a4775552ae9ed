import {
  type Access,
  actors,
  allows,
  isGuest,
  isKnownAt,
  LEVELS,
  loadAccessOf,
  mayHaveLevel,
  sharedAt,
  shares,
  type StoredActor,
} from '../access/index.js'
import { type Growth, type Actor, fillPage, firstById, type Scope, unique } from '../core/index.js'
import { type Creative, creatives, descendantsOf, see } from '../tree/index.js'
import { participantIds } from './participants.js'

/** The Creatives, and the messages, that are looked at. Anyone else there can still be named. */
const MOST_ROWS = 500

/**
 * Those whom a guest works with: who owns, made, has, was given a share in, or talks in what the
 * guest may read. `at` is looked at in any case.
 */
export async function acquaintanceIds(scope: Scope, at?: Creative): Promise<Set<number>> {
  const rows = await readableRows(scope, at)
  const ids = unique(rows.map(({ id }) => id))
  const given = await shares.find(scope.tx, { index: 'creative', equal: [ids] })

  return new Set([
    scope.actor.id,
    ...rows.flatMap((row) => [row.owner_id, row.created_by, row.assignee_id]),
    ...given.filter(({ level }) => allows(level, 'read')).map((share) => share.actor_id),
    ...(await participantIds(scope, ids, MOST_ROWS)),
  ])
}

interface Wanted {
  readonly after: number
  readonly limit: number
  /** It passes only those who may read the Creative, and `alsoId`. */
  readonly wants: (access: Access, one: Actor) => boolean
  readonly alsoId?: number
}

/**
 * At least `limit` of those whom a list may show to the caller on a Creative, if there are so many,
 * by rising id. A guest can name more than these.
 */
export async function listedActorsAt(
  scope: Scope,
  at: Creative,
  { wants, alsoId = 0, ...page }: Wanted,
): Promise<Actor[]> {
  const { tx, actor } = scope
  const keep = async (some: StoredActor[]) => {
    const access = await loadAccessOf(tx, [at], some)
    return some.filter((one) => isKnownAt(actor, one, access, at) && wants(access, one))
  }
  const named = async (ids: readonly number[], after: number) =>
    actors.get(
      tx,
      ids.filter((id) => id > after),
    )

  if (isGuest(actor))
    return keep(await named([at.owner_id, ...(await acquaintanceIds(scope, at))], page.after))

  const load = async ({ gt, limit }: { gt: [number]; limit: number }) =>
    firstById(
      await Promise.all([mayHaveLevel(tx, [at], 'read', { gt, limit }), named([alsoId], gt[0])]),
      { limit },
    )
  return fillPage(page, load, keep)
}

async function readableRows(scope: Scope, at?: Creative): Promise<Creative[]> {
  const { tx, actor } = scope
  const levels = LEVELS.filter((level) => allows(level, 'read'))
  const topIds = unique([actor.inbox_id, ...(await sharedAt(tx, actor, levels))])
  const tops = await creatives.get(tx, topIds.slice(0, MOST_ROWS))

  const rows = at ? [at, ...tops] : [...tops]
  for (const top of tops) {
    if (top.children > 0 && rows.length < MOST_ROWS)
      rows.push(...(await descendantsOf(tx, top, MOST_ROWS - rows.length)))
  }
  return (await see(scope, rows)).map(({ content }) => content)
}

export const WITH_ACQUAINTANCES: Growth = {
  with: 'target',
  forGuests: true,
  why: 'It finds who takes part in what is shared with the guest.',
}
