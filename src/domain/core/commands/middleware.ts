import type { Actor, Scope } from './scope.js'

/**
 * How a call came.
 * - `direct`: from the host, or from any front end.
 * - `meta_tool`: `meta_tool` runs it.
 * - `script`: it is a step of a run.
 * - `approval`: a person has approved it, and it runs for the agent that asked.
 * - `command`: another command's handler makes it.
 * - `middleware`: middleware makes it, on the workspace.
 * - `server`: it is one of the server's own, such as `token_check`.
 */
export type Via =
  'direct' | 'meta_tool' | 'script' | 'approval' | 'command' | 'middleware' | 'server'

/** What middleware is told of a call. */
export interface MiddlewareCall {
  readonly command: string
  /**
   * As the command reads them, so `"#12"` is 12 and defaults are filled in. Each secret reads
   * `[secret]`. They are empty if they cannot be read, and `next` then rejects.
   */
  readonly arguments: Readonly<Record<string, unknown>>
  readonly actor: Pick<Actor, 'id' | 'name' | 'kind' | 'operator'>
  readonly via: Via
  /** Whether the command changes anything, given these arguments. */
  readonly writes: boolean
  /** What it does is rolled back: it only asks for approval, or is a dry run, or is part of either. */
  readonly rehearsal: boolean
  /**
   * It has succeeded before and does nothing new: its `once` key is known, or the store is running
   * its transaction again.
   */
  readonly repeat: boolean
  /**
   * The transaction of another command, or of the host, is open around it and may yet be rolled
   * back. Be quick, and wait for nothing in that store.
   */
  readonly inTransaction: boolean
  readonly signal?: AbortSignal
}

/**
 * Runs around each call. To let the call through, return what `next` gives. To refuse it, throw a
 * `PleachError` before `next`. Once `next` is called, the command's own outcome stands.
 */
export type Middleware = <Answer>(
  call: MiddlewareCall,
  next: () => Promise<Answer>,
) => Promise<Answer>

/** Runs work in an asynchronous context that was captured earlier. */
export type Resume = <T>(work: () => T) => T

/** The scope for work whose writes will be rolled back. */
export function rehearsing<Own extends Scope>(scope: Own): Own {
  const copy = { ...scope, rehearsal: true }
  return { ...copy, ...scope.derive?.(copy) }
}

/** They are the host's own objects, so they are remembered and not marked. */
const refusals = new WeakSet<Error>()

export function byMiddleware<Refusal extends Error>(refusal: Refusal): Refusal {
  refusals.add(refusal)
  return refusal
}

/** Such a refusal says nothing about the call itself, which may well pass later. */
export function isByMiddleware(error: unknown): boolean {
  return error instanceof Error && refusals.has(error)
}
