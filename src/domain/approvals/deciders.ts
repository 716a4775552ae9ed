import type { Reader } from '../../ports/index.js'
import {
  type Access,
  actors,
  actorsById,
  allActors,
  isDeactivated,
  isGuest,
  loadAccess,
  loadAccessOf,
  mayHaveLevel,
} from '../access/index.js'
import { type Actor, byId, firstById, type Preview, unique } from '../core/index.js'
import { type Creative, creatives } from '../tree/index.js'

type Touching = Pick<Preview, 'creative_ids'>

/**
 * Gives whether an actor may decide one of the previews: a person with admin on all that it
 * touches. Operators decide for what no member owns, such as the top level and agents' inboxes.
 * They also decide what no member can any more, so that no approval waits unseen.
 */
export async function loadDeciders(
  tx: Reader,
  previews: readonly Touching[],
  actor: Actor,
): Promise<(preview: Touching) => boolean> {
  const rows = await touchedBy(tx, previews)
  const [isInCharge, access] = await Promise.all([
    loadCharge(tx, rows),
    loadAccess(tx, rows, actor),
  ])
  if (!actor.operator || previews.every((preview) => isInCharge(access, actor, preview)))
    return (preview) => isInCharge(access, actor, preview)

  const members = (await possibleDeciders(tx, rows)).filter(isMember)
  const theirs = await loadAccessOf(tx, rows, members)
  return (preview) =>
    isInCharge(access, actor, preview) ||
    !members.some((member) => isInCharge(theirs, member, preview))
}

/** Whom a new approval asks. Nobody, if no one person is in charge of all that it touches. */
export async function decidersOf(tx: Reader, preview: Preview): Promise<Actor[]> {
  const rows = await touchedBy(tx, [preview])
  const possible =
    preview.creative_ids.length === 0 ? await allActors(tx) : await possibleDeciders(tx, rows)
  const [isInCharge, access] = await Promise.all([
    loadCharge(tx, rows),
    loadAccessOf(tx, rows, possible),
  ])
  return possible.filter((actor) => isInCharge(access, actor, preview))
}

function touchedBy(tx: Reader, previews: readonly Touching[]): Promise<Creative[]> {
  return creatives.get(tx, unique(previews.flatMap((preview) => preview.creative_ids)))
}

/** By rising id. */
async function possibleDeciders(tx: Reader, rows: readonly Creative[]): Promise<Actor[]> {
  const found = await Promise.all([
    mayHaveLevel(tx, rows, 'admin'),
    actors.find(tx, { index: 'operator', equal: [true] }),
  ])
  return firstById(found).filter(({ kind }) => kind === 'person')
}

async function loadCharge(
  tx: Reader,
  rows: readonly Creative[],
): Promise<(access: Access, actor: Actor, preview: Touching) => boolean> {
  const touched = byId(rows)
  const owners = await actorsById(
    tx,
    rows.map((row) => row.owner_id),
  )

  return (access, actor, preview) =>
    actor.kind === 'person' &&
    !isDeactivated(actor) &&
    preview.creative_ids.every((id) => {
      const row = touched.get(id)
      const owner = row && owners.get(row.owner_id)
      const hasMember = owner && isMember(owner)
      return (row && access.allows(actor, row, 'admin')) || (!hasMember && actor.operator)
    })
}

/** A person who can be counted on to look. One with no access may well have left. */
function isMember(actor: Actor): boolean {
  return actor.kind === 'person' && !isDeactivated(actor) && !isGuest(actor)
}
