import type { ActorRef } from '../../../domain/access/index.js'

/** What the log may say of a path, which can hold a secret. */
const ROUTE_NAME =
  /^\/($|mcp|healthz|setup|sign-in\/link|sign-in|sign-out|events|console|assets|hooks|api\/(openapi\.json|(?!pleach_)[\w-]{1,64}$))/

/** One request, with no token, argument or image URL in it. */
export interface LogEntry {
  readonly method: string
  readonly path: string
  readonly status: number
  readonly ms: number
  /** As it was authenticated. An external id is given as `external_id:KEY`. */
  readonly actor?: string | number
}

export function loggedActor(actor: ActorRef | undefined): LogEntry['actor'] {
  return typeof actor === 'object' ? `external_id:${actor.external_id}` : actor
}

export function loggedPath(path: string): string {
  return ROUTE_NAME.exec(path)?.[0] ?? '(other)'
}
