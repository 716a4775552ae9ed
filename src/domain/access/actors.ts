import { PleachError, type Lookup, type Reader, type Writer } from '../../ports/index.js'
import {
  type Actor,
  boolean,
  byId,
  defineTable,
  externalIdOf,
  foldText,
  idOf,
  integer,
  isRecord,
  json,
  type Level,
  oneOf,
  quoted,
  type RowOf,
  step,
  text,
  unique,
} from '../core/index.js'
import { OWNER_ID } from './roles.js'

export const actors = defineTable('actors', {
  columns: {
    name: text,
    email: text,
    /** A host's key for it: exact, and unique unless it is empty. */
    external_id: text,
    /** For people to read. Anyone may have the same, so nothing finds or names an actor by it. */
    display_name: text,
    // Folded, so that `Alice` and `alice` are one actor.
    name_key: text,
    email_key: text,
    kind: oneOf<Actor['kind']>(),
    operator: boolean,
    trusted: boolean,
    private: boolean,
    access: oneOf<Level>(),
    /** An agent's own rule for messages that name nobody: all of them, or those with a keyword. */
    always: boolean,
    keywords: json<readonly string[]>(),
    has_rule: boolean,
    inbox_id: integer,
    created_by: integer,
    created_at: integer,
    /** 0 while it is active. */
    deactivated_at: integer,
    /** Its name is a stand-in, and it stays deactivated. */
    erased: boolean,
  },
  indexes: {
    email: ['email_key'],
    rule: ['has_rule'],
    external: ['external_id'],
    standing: ['deactivated_at', 'access'],
    operator: ['operator'],
  },
  unique: { name: ['name_key'] },
})

export type StoredActor = RowOf<typeof actors>

export type NewActor = Omit<
  StoredActor,
  'id' | 'name_key' | 'email_key' | 'has_rule' | 'inbox_id' | 'deactivated_at' | 'erased'
> & {
  id?: number
}

export function insertActor(tx: Writer, actor: NewActor, inbox_id: number): Promise<StoredActor> {
  return actors.insertOne(tx, {
    ...actor,
    ...keysOf(actor),
    inbox_id,
    deactivated_at: 0,
    erased: false,
  })
}

export function saveActor(tx: Writer, actor: StoredActor): Promise<void> {
  return actors.update(tx, [{ ...actor, ...keysOf(actor) }])
}

/** By id, name or email. It checks nothing: see `resolveActor` for a caller's reference. */
export async function findActor(tx: Reader, reference: string): Promise<StoredActor | undefined> {
  const id = idOf(reference)
  if (id !== undefined) return actors.getOne(tx, id)

  const key = keyOf(reference)
  const named = await actors.first(tx, { index: 'name', equal: [key] })
  return named ?? (key === '' ? undefined : actors.first(tx, { index: 'email', equal: [key] }))
}

export async function actorByExternalId(tx: Reader, key: string): Promise<StoredActor | undefined> {
  return key === '' ? undefined : actors.first(tx, { index: 'external', equal: [key] })
}

/** An actor's id, email or name; or the key that a host gave it, which is never taken for those. */
export type ActorRef = string | number | { readonly external_id: string | number }

/** The reference as a call carries it: a copy, which the host can no longer change. */
export type CallerRef = string | { readonly external_id: string }

export function callerRef(actor: ActorRef | null | undefined): CallerRef {
  // A host's missing session must not act as whoever is named "undefined".
  if (actor === undefined || actor === null) return ''
  return isRecord(actor) ? { external_id: externalIdOf(actor.external_id) ?? '' } : String(actor)
}

/** The first read of `requireCaller`. */
export function callerLookup(reference: CallerRef = String(OWNER_ID)): Lookup {
  const table = actors.schema
  const by = (index: string, key: string) => ({ table, query: { index, equal: [key], limit: 1 } })
  if (typeof reference === 'object') return by('external', reference.external_id)

  const id = idOf(reference)
  return id === undefined
    ? by('name', keyOf(reference))
    : { table, query: { index: 'id', equal: [id] } }
}

function keyOf(reference: string): string {
  return foldText(reference.replace(/^@/, ''))
}

/** Who makes a call: the owner, unless another is named. */
export async function requireCaller(tx: Reader, reference?: CallerRef): Promise<StoredActor> {
  if (reference === undefined) return actors.getKnown(tx, OWNER_ID)
  if (typeof reference === 'object') return requireExternal(tx, reference.external_id)
  if (reference === '')
    throw new PleachError('unauthenticated', 'No actor was given to act as. Give a name or an id.')

  const actor = await findActor(tx, reference)
  if (actor) return requireActive(actor)
  throw new PleachError('unauthenticated', `This workspace has no actor ${quoted(reference)}.`, {
    next: [
      step('An operator can add it', 'actor_add', { name: reference.slice(0, 60), kind: 'agent' }),
    ],
  })
}

async function requireExternal(tx: Reader, external_id: string): Promise<StoredActor> {
  const actor = await actorByExternalId(tx, external_id)
  if (actor) return requireActive(actor)
  throw new PleachError(
    'unauthenticated',
    external_id === ''
      ? 'To act by an external id, give one line of text or a whole number: as({ external_id }).'
      : `No actor has the external id ${quoted(external_id)}. An operator can set it with actor_add or actor_update.`,
  )
}

export function isDeactivated({ deactivated_at = 0 }: Actor): boolean {
  return deactivated_at !== 0
}

/** For one who makes a call, or for whom a script makes it. */
export function requireActive(actor: StoredActor): StoredActor {
  if (!isDeactivated(actor)) return actor
  throw new PleachError(
    'unauthenticated',
    `${actor.name} is deactivated, and can make no call. An operator can reactivate them.`,
  )
}

export function allActors(tx: Reader): Promise<StoredActor[]> {
  return actors.find(tx, { index: 'id' })
}

/** An id of 0, which stands for nobody, is passed over. */
export async function actorsById(
  tx: Reader,
  ids: Iterable<number>,
): Promise<Map<number, StoredActor>> {
  const wanted = unique(ids).filter((id) => id > 0)
  return byId(await actors.get(tx, wanted))
}

export function keysOf({
  name,
  email,
  always,
  keywords,
}: NewActor): Pick<StoredActor, 'name_key' | 'email_key' | 'has_rule'> {
  return {
    name_key: foldText(name),
    email_key: foldText(email),
    has_rule: always || keywords.length > 0,
  }
}
