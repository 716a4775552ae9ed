import { StoreError } from '../../ports/index.js'
import { PleachError } from '../commands/refusal.js'

/** Any error as a caller may see it. What must not reach one stays behind in `cause`. */
export function toRefusal(error: unknown): PleachError {
  if (error instanceof PleachError) return error
  if (error instanceof StoreError) {
    return new PleachError(error.kind === 'duplicate' ? 'conflict' : 'unavailable', error.message, {
      cause: error,
    })
  }
  return new PleachError(
    'internal',
    'pleach failed, by its own fault. Run it again with PLEACH_DEBUG=1 to see where.',
    { cause: error },
  )
}
