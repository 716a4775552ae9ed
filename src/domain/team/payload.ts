import { isDeactivated, type StoredActor } from '../access/index.js'
import { type Actor, isoTime, type Level, toJson } from '../core/index.js'

export interface ActorPayload {
  readonly id: number
  readonly name: string
  /** For people to read. It need not be unique, so it never stands in for `name`. */
  readonly display_name?: string
  /** Only operators and the actor itself are told it. */
  readonly external_id?: string
  readonly kind: Actor['kind']
  readonly email: string | null
  readonly access: Level
  readonly operator: boolean
  readonly trusted: boolean
  readonly private: boolean
  readonly always?: true
  readonly keywords?: readonly string[]
  readonly deactivated_at?: string
  /** Its `name` only stands in for a person who was erased. */
  readonly erased?: true
  /** As a guest is told of another: all but `id`, the names and `kind` is the same for everyone. */
  readonly name_only?: true
}

const WITHHELD = {
  email: null,
  access: 'no_access',
  operator: false,
  trusted: false,
  private: false,
  name_only: true,
} as const

export function nameOnly({ id, name, display_name, kind }: StoredActor): ActorPayload {
  return { id, name, ...(display_name !== '' && { display_name }), kind, ...WITHHELD }
}

export function payloadOf(actor: StoredActor): ActorPayload {
  const { id, name, display_name, kind, email, access, operator, trusted } = actor
  return {
    id,
    name,
    ...(display_name !== '' && { display_name }),
    kind,
    email: email || null,
    access,
    operator,
    trusted,
    private: actor.private,
    ...(actor.always && { always: true }),
    ...(actor.keywords.length > 0 && { keywords: actor.keywords }),
    ...(isDeactivated(actor) && { deactivated_at: isoTime(actor.deactivated_at) }),
    ...(actor.erased && { erased: true }),
  }
}

/** With the external id, if the caller may know it. */
export function payloadFor(caller: Actor, actor: StoredActor): ActorPayload {
  const { external_id } = actor
  const mayKnow = caller.operator || caller.id === actor.id
  return { ...payloadOf(actor), ...(mayKnow && external_id !== '' && { external_id }) }
}

export function actorLine(actor: ActorPayload): string {
  const marks = (['operator', 'trusted', 'private', 'always'] as const).filter(
    (mark) => actor[mark],
  )
  const facts = [
    actor.kind,
    ...(actor.deactivated_at ? [actor.erased ? 'erased' : 'deactivated'] : []),
    ...(actor.name_only ? [] : [`${actor.access} access`]),
    ...marks,
    ...(actor.keywords ? [`answers ${actor.keywords.join(' or ')}`] : []),
    ...(actor.display_name ? [`shown as ${toJson(actor.display_name)}`] : []),
    ...(actor.external_id ? [`external id ${toJson(actor.external_id)}`] : []),
  ]
  return `[${actor.id}] ${actor.name}${actor.email ? ` <${actor.email}>` : ''}: ${facts.join(', ')}`
}
