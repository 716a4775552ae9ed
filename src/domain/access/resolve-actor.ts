import { PleachError } from '../../ports/index.js'
import { type Actor, quoted, type Scope, step } from '../core/index.js'
import { findActor, type StoredActor } from './actors.js'
import { allows } from './levels.js'
import type { Place } from './place.js'
import { type Access, loadAccess } from './shares.js'

/** A private agent is known, everywhere, only to itself and to the person who made it. */
export function isKnownTo(caller: Actor, actor: StoredActor): boolean {
  return (
    !actor.private ||
    [caller, ...(caller.limitedBy ?? [])].every(
      ({ id }) => actor.created_by === id || actor.id === id,
    )
  )
}

/** On a Creative, also a private agent that is shared there is known. */
export function isKnownAt(
  caller: Actor,
  actor: StoredActor,
  access: Access,
  place: Place,
): boolean {
  return (
    isKnownTo(caller, actor) || allows(access.nearestShare(actor.id, place) ?? 'no_access', 'read')
  )
}

/** The actor that a caller names on a Creative. */
export async function resolveActor(
  scope: Scope,
  reference: string,
  place: Place,
): Promise<StoredActor> {
  const actor = await findActor(scope.tx, reference)
  if (actor && isKnownTo(scope.actor, actor)) return actor

  if (actor && isKnownAt(scope.actor, actor, await loadAccess(scope.tx, [place]), place))
    return actor
  throw unknownActor(reference)
}

export function unknownActor(reference: string): PleachError {
  return new PleachError('not_found', `There is no person or agent ${quoted(reference)}.`, {
    next: [step('See who is here', 'actor_list')],
  })
}
