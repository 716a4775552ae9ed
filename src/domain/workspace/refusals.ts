import { PleachError, StoreError } from '../../ports/index.js'
import type { FaultListener } from '../core/index.js'

/** Turns any error into one that is safe to show a caller. The original is kept as its `cause`. */
export function toRefusal(error: unknown): PleachError {
  if (error instanceof PleachError) return error
  if (error instanceof StoreError) {
    return new PleachError(error.kind === 'duplicate' ? 'conflict' : 'unavailable', error.message, {
      cause: error,
    })
  }
  return new PleachError(
    'internal',
    'An internal error stopped this call. It is a bug, so please report it.',
    { cause: error },
  )
}

/** `toRefusal` for a front end, whose clients never see a cause. An internal one goes to `onFault`. */
export function reportedRefusal(error: unknown, onFault: FaultListener | undefined): PleachError {
  const refusal = toRefusal(error)
  if (refusal.code === 'internal') onFault?.(refusal.cause ?? refusal)
  return refusal
}
