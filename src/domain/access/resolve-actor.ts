import { PleachError } from '../../ports/index.js'
import { type Actor, foldText, idOf, quoted, type Scope, step } from '../core/index.js'
import { findActor, type StoredActor } from './actors.js'
import { refuseDeactivated } from './deactivation.js'
import { allows } from './levels.js'
import type { Place } from './place.js'
import { isGuest } from './roles.js'
import { type Access, loadAccessOf } from './shares.js'

/** A private agent is known, everywhere, only to itself and to the person who made it. */
export function isKnownTo(
  caller: Actor,
  actor: Pick<StoredActor, 'id' | 'private' | 'created_by'>,
): boolean {
  return (
    !actor.private ||
    [caller, ...(caller.limitedBy ?? [])].every(
      ({ id }) => actor.created_by === id || actor.id === id,
    )
  )
}

/**
 * On a Creative, also a private agent that is shared there is known. A guest knows only those who
 * may read it.
 */
export function isKnownAt(
  caller: Actor,
  actor: StoredActor,
  access: Access,
  place: Place,
): boolean {
  if (isGuest(caller) && actor.id !== caller.id && !access.allows(actor, place, 'read'))
    return false
  return (
    isKnownTo(caller, actor) || allows(access.nearestShare(actor.id, place) ?? 'no_access', 'read')
  )
}

/** Like `findActor`, but a guest cannot find out whose an email is. */
export async function findActorFor(
  { tx, actor: caller }: Scope,
  reference: string,
): Promise<StoredActor | undefined> {
  const actor = await findActor(tx, reference)
  if (!actor || !isGuest(caller) || actor.id === caller.id) return actor
  return idOf(reference) !== undefined || isNameOf(actor, reference) ? actor : undefined
}

/** The actor that a caller names on a Creative, to give it something there. */
export async function resolveActor(
  scope: Scope,
  reference: string,
  place: Place,
): Promise<StoredActor> {
  const actor = await resolveEvenDeactivated(scope, reference, place)
  refuseDeactivated(actor)
  return actor
}

export async function resolveEvenDeactivated(
  scope: Scope,
  reference: string,
  place: Place,
): Promise<StoredActor> {
  const caller = scope.actor
  const actor = await findActorFor(scope, reference)
  if (!actor) throw unknownActor(reference)
  if (!isGuest(caller) && isKnownTo(caller, actor)) return actor

  const access = await loadAccessOf(scope.tx, [place], [caller, actor])
  // A guest with admin access may bring in anyone whose name they already know.
  const isInvited =
    isKnownTo(caller, actor) && isNameOf(actor, reference) && access.allows(caller, place, 'admin')
  if (isInvited || isKnownAt(caller, actor, access, place)) return actor
  throw unknownActor(reference)
}

export function unknownActor(reference: string): PleachError {
  return new PleachError('not_found', `There is no person or agent ${quoted(reference)}.`, {
    next: [step('See who is here', 'actor_list')],
  })
}

function isNameOf(actor: StoredActor, reference: string): boolean {
  return actor.name_key === foldText(reference.replace(/^@/, ''))
}
