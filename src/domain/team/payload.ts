import { isDeactivated, type StoredActor } from '../access/index.js'
import { type Actor, isoTime, type Level } from '../core/index.js'

export interface ActorPayload {
  readonly id: number
  readonly name: string
  readonly kind: Actor['kind']
  readonly email: string | null
  readonly access: Level
  readonly operator: boolean
  readonly trusted: boolean
  readonly private: boolean
  readonly always?: true
  readonly keywords?: readonly string[]
  readonly deactivated_at?: string
}

/** A guest is told only the names of the others. */
export type ListedActor = Pick<ActorPayload, 'id' | 'name' | 'kind' | 'email'> &
  Partial<ActorPayload>

export function nameOnly({ id, name, kind }: StoredActor): ListedActor {
  return { id, name, kind, email: null }
}

export function payloadOf(actor: StoredActor): ActorPayload {
  const { id, name, kind, email, access, operator, trusted } = actor
  return {
    id,
    name,
    kind,
    email: email || null,
    access,
    operator,
    trusted,
    private: actor.private,
    ...(actor.always && { always: true }),
    ...(actor.keywords.length > 0 && { keywords: actor.keywords }),
    ...(isDeactivated(actor) && { deactivated_at: isoTime(actor.deactivated_at) }),
  }
}

export function actorLine(actor: ListedActor): string {
  const marks = (['operator', 'trusted', 'private', 'always'] as const).filter(
    (mark) => actor[mark],
  )
  const facts = [
    actor.kind,
    ...(actor.deactivated_at ? ['deactivated'] : []),
    ...(actor.access ? [`${actor.access} access`] : []),
    ...marks,
    ...(actor.keywords ? [`answers ${actor.keywords.join(' or ')}`] : []),
  ]
  return `[${actor.id}] ${actor.name}${actor.email ? ` <${actor.email}>` : ''}: ${facts.join(', ')}`
}
