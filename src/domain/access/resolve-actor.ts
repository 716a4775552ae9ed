import { findActor, type StoredActor } from '../actors/actors.js'
import { step } from '../commands/command.js'
import { PleachError } from '../commands/refusal.js'
import type { Actor, Scope } from '../commands/scope.js'
import { quoted } from '../text/words.js'
import { allows } from './levels.js'
import type { Place } from './place.js'
import { loadAccess } from './shares.js'

/** A private agent is known, everywhere, only to itself and to the person who made it. */
export function isKnownTo(caller: Actor, actor: StoredActor): boolean {
  return !actor.private || actor.created_by === caller.id || actor.id === caller.id
}

/** The actor that a caller names on a Creative, where a private agent shared there resolves too. */
export async function resolveActor(
  scope: Scope,
  reference: string,
  place: Place,
): Promise<StoredActor> {
  const actor = await findActor(scope.tx, reference)
  if (actor && isKnownTo(scope.actor, actor)) return actor

  if (actor) {
    const share = (await loadAccess(scope.tx, [place])).nearestShare(actor.id, place)
    if (share && allows(share, 'read')) return actor
  }
  throw unknownActor(reference)
}

export function unknownActor(reference: string): PleachError {
  return new PleachError('not_found', `There is no person or agent ${quoted(reference)}.`, {
    next: [step('See who is here', 'actor_list')],
  })
}
