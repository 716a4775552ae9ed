import type { StoredActor } from '../access/index.js'
import type { Actor, Level } from '../core/index.js'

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
  }
}

export function actorLine(actor: ActorPayload): string {
  const marks = (['operator', 'trusted', 'private', 'always'] as const).filter(
    (mark) => actor[mark],
  )
  const facts = [
    actor.kind,
    `${actor.access} access`,
    ...marks,
    ...(actor.keywords ? [`answers ${actor.keywords.join(' or ')}`] : []),
  ]
  return `[${actor.id}] ${actor.name}${actor.email ? ` <${actor.email}>` : ''}: ${facts.join(', ')}`
}
