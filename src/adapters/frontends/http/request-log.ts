/** What the log may say of a path, which can hold a secret. */
const ROUTE_NAME =
  /^\/($|mcp|healthz|setup|sign-in\/link|sign-in|sign-out|events|console|assets|hooks|api\/(openapi\.json|(?!pleach_)[\w-]{1,64}$))/

/** One request, with no token, argument or image URL in it. */
export interface LogEntry {
  readonly method: string
  readonly path: string
  readonly status: number
  readonly ms: number
  readonly actor?: string | number
}

export function loggedPath(path: string): string {
  return ROUTE_NAME.exec(path)?.[0] ?? '(other)'
}
