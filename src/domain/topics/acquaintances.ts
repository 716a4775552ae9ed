import {
  type Access,
  allActors,
  allows,
  isGuest,
  isKnownAt,
  LEVELS,
  sharedAt,
  shares,
} from '../access/index.js'
import { type Actor, type Scope, unique } from '../core/index.js'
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

/** Those whom a list may show to the caller on a Creative. A guest can name more than these. */
export async function listedActorsAt(scope: Scope, access: Access, at: Creative): Promise<Actor[]> {
  const { tx, actor } = scope
  const met = isGuest(actor) ? await acquaintanceIds(scope, at) : undefined
  return (await allActors(tx)).filter(
    (one) =>
      (!met || met.has(one.id) || one.id === at.owner_id) && isKnownAt(actor, one, access, at),
  )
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
