import { isRecord } from '../../../domain/core/index.js'
import { PleachError } from '../../../ports/index.js'

export const PARSE_ERROR = -32700
export const INVALID_REQUEST = -32600
const INVALID_PARAMS = -32602
const INTERNAL_ERROR = -32603

/** Up to 2025-11-25. Later revisions have `INVALID_PARAMS` for it, which their SDK puts in its place. */
export const RESOURCE_NOT_FOUND = -32002

/** A refusal for a method that has no `isError`. Each SDK sends an error's own `code` and `data`. */
export function protocolError(
  refusal: PleachError,
  notFound = INVALID_PARAMS,
  more: object = {},
): Error {
  const isBadInput = refusal.code === 'invalid' || refusal.code === 'too_large'
  const otherwise = isBadInput ? INVALID_PARAMS : INTERNAL_ERROR
  return Object.assign(new Error(refusal.error), {
    code: refusal.code === 'not_found' ? notFound : otherwise,
    data: { ...refusal.toJSON(), ...more },
  })
}

/** The answer to what is no message. It has the id of what was `sent`, if that looks like a request. */
export function unreadable(code: number, message: string, sent?: unknown): object {
  const id = isRecord(sent) && 'method' in sent ? sent.id : null
  return {
    jsonrpc: '2.0',
    id: typeof id === 'string' || typeof id === 'number' ? id : null,
    error: { code, message },
  }
}

/** For a list of one page, which never gave out a cursor. An empty one asks for the start. */
export function refuseCursor(cursor: string | undefined): void {
  if (!cursor) return
  throw protocolError(new PleachError('invalid', 'This list has one page. Leave out the cursor.'))
}
