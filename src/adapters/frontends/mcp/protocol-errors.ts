import { ErrorCode } from '@modelcontextprotocol/sdk/types.js'
import { PleachError } from '../../../ports/index.js'

/**
 * A refusal for a method that has no `isError`. The SDK sends an error's own `code` and `data`.
 * Its `McpError` would put the code before the message, which a client then does again.
 */
export function protocolError(
  refusal: PleachError,
  notFound: number = ErrorCode.InvalidParams,
): Error {
  const isBadInput = refusal.code === 'invalid' || refusal.code === 'too_large'
  const otherwise = isBadInput ? ErrorCode.InvalidParams : ErrorCode.InternalError
  return Object.assign(new Error(refusal.error), {
    code: refusal.code === 'not_found' ? notFound : otherwise,
    data: refusal.toJSON(),
  })
}

/** For a list of one page, which never gave out a cursor. An empty one asks for the start. */
export function refuseCursor(cursor: string | undefined): void {
  if (!cursor) return
  throw protocolError(new PleachError('invalid', 'This list has one page. Leave out the cursor.'))
}
