import { PleachError, type Reader } from '../../ports/index.js'
import {
  actorByExternalId,
  findActor,
  isDeactivated,
  isKnownTo,
  type NewActor,
  OWNER_ID,
  type StoredActor,
  unknownActor,
} from '../access/index.js'
import { foldText, quoted, type Scope, step } from '../core/index.js'

/** Words that stand for something else where an actor is named. */
const RESERVED_NAMES = ['none', 'everyone', 'me']

/**
 * The actor that an operator names, to change it. The owner can name a private agent too. Otherwise
 * nobody could once its maker is not an operator.
 */
export async function requireManaged(
  { tx, actor }: Scope,
  reference: string,
): Promise<StoredActor> {
  const found = await findActor(tx, reference)
  if (found && (isKnownTo(actor, found) || actor.id === OWNER_ID)) return found
  throw unknownActor(reference)
}

/** A name, an email or an external id has to lead to one actor alone, and must not read as anything else. */
export async function checkIdentity(
  tx: Reader,
  { id, name, email, external_id }: NewActor,
): Promise<void> {
  if (/^\d+$|^[@[]|,/.test(name)) {
    throw new PleachError(
      'invalid',
      `${quoted(name)} cannot be a name: it is a number, holds a comma, or starts with @ or [.`,
    )
  }
  if (RESERVED_NAMES.includes(foldText(name))) {
    throw new PleachError(
      'invalid',
      `${quoted(name)} is a reserved word in arguments that name an actor. Choose another name.`,
    )
  }
  if (email !== '' && !/^[^\s@,]+@[^\s@,]+$/.test(email)) {
    throw new PleachError(
      'invalid',
      `${quoted(email)} is not an email address, such as ana@example.com.`,
    )
  }

  for (const reference of [name, email]) {
    const holder = await findActor(tx, reference)
    if (holder && holder.id !== id) {
      throw new PleachError(
        'conflict',
        isDeactivated(holder)
          ? `A deactivated actor goes by ${quoted(reference)}. Choose another, or reactivate or edit that one.`
          : `An actor already goes by ${quoted(reference)}. Choose another, or edit that one first.`,
      )
    }
  }

  const keyHolder = await actorByExternalId(tx, external_id)
  if (keyHolder && keyHolder.id !== id) {
    const who = isDeactivated(keyHolder) ? 'A deactivated actor' : 'Another actor'
    throw new PleachError(
      'conflict',
      `${who} has the external id ${quoted(external_id)}. Choose another, or edit that one first.`,
      { next: [step('See who', 'actor_find', { external_id })] },
    )
  }
}

export function checkKind(actor: NewActor): void {
  if (actor.kind === 'person' && (actor.always || actor.keywords.length > 0))
    throw new PleachError(
      'invalid',
      'Only an agent has a rule for answering. Leave always and keywords out.',
    )
  if (actor.kind === 'agent' && actor.operator) {
    throw new PleachError('invalid', 'Only a person can be an operator. Leave operator out.')
  }
  if (actor.kind === 'person' && (actor.trusted || actor.private)) {
    throw new PleachError('invalid', 'Only an agent can be trusted or private. Leave those out.')
  }
}
