import { PleachError, StoreError } from '../../ports/index.js'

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

/** Where a fault happened, for a log. Its message is left out, since it may hold what a caller sent. */
export function framesOf(cause: unknown): string {
  const lines = cause instanceof Error ? (cause.stack ?? '').split('\n') : []
  return lines.filter((line) => line.startsWith('    at ')).join('\n')
}
