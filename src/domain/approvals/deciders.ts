import type { Reader } from '../../ports/index.js'
import { allActors, isDeactivated, isGuest, loadAccess } from '../access/index.js'
import { type Actor, byId, type Preview, unique } from '../core/index.js'
import { creatives } from '../tree/index.js'

type Touching = Pick<Preview, 'creative_ids'>
type Rule = (actor: Actor, preview: Touching) => boolean

/**
 * Gives whether an actor may decide one of the previews: a person with admin on all that it
 * touches. Operators decide for what no member owns, such as the top level and agents' inboxes.
 * They also decide what no member can any more, so that no approval waits unseen.
 * One who asks again and again gives `team`, which is all the actors.
 */
export async function loadDeciders(
  tx: Reader,
  previews: readonly Touching[],
  team?: readonly Actor[],
): Promise<Rule> {
  const everyone = team ?? (await allActors(tx))
  const isInCharge = await loadCharge(tx, previews, everyone)
  const members = everyone.filter(isMember)
  return (actor, preview) =>
    isInCharge(actor, preview) ||
    (actor.operator && !members.some((member) => isInCharge(member, preview)))
}

/** Whom a new approval asks. Nobody, if no one person is in charge of all that it touches. */
export async function decidersOf(tx: Reader, preview: Preview): Promise<Actor[]> {
  const everyone = await allActors(tx)
  const isInCharge = await loadCharge(tx, [preview], everyone)
  return everyone.filter((actor) => isInCharge(actor, preview))
}

async function loadCharge(
  tx: Reader,
  previews: readonly Touching[],
  everyone: readonly Actor[],
): Promise<Rule> {
  const rows = await creatives.get(tx, unique(previews.flatMap((preview) => preview.creative_ids)))
  const touched = byId(rows)
  const access = await loadAccess(tx, rows)
  const memberIds = new Set(everyone.filter(isMember).map(({ id }) => id))

  return (actor, preview) =>
    actor.kind === 'person' &&
    !isDeactivated(actor) &&
    preview.creative_ids.every((id) => {
      const row = touched.get(id)
      const hasMember = row && memberIds.has(row.owner_id)
      return (row && access.allows(actor, row, 'admin')) || (!hasMember && actor.operator)
    })
}

/** A person who can be counted on to look. One with no access may well have left. */
function isMember(actor: Actor): boolean {
  return actor.kind === 'person' && !isDeactivated(actor) && !isGuest(actor)
}
