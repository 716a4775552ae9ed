import type { CallOptions } from '../../../../domain/core/index.js'
import { PleachError } from '../../../../ports/refusal.js'
import { mayHaveRun, NoAnswer } from './no-answer.js'

const PAUSES_MS = [300, 1500]

/** Not `randomUUID`, which a page on plain HTTP lacks. */
export function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-')
}

/** Whether the server may have done the call, or may do it later, although no answer says so. */
export function isUnanswered(error: unknown): error is PleachError {
  return error instanceof PleachError && error.code === 'unavailable'
}

/** Makes a call up to three times under one key, so that a write is done once. */
export async function resending<T>(
  options: CallOptions,
  attempt: (options: CallOptions) => Promise<T>,
): Promise<T> {
  const once = options.once || newKey()
  let isInDoubt = false

  for (let tries = 0; ; tries++) {
    try {
      return await attempt({ ...options, once })
    } catch (error) {
      if (!isUnanswered(error)) throw error

      const reason = error instanceof NoAnswer ? error.reason : undefined
      isInDoubt ||= mayHaveRun(reason)
      const ms = PAUSES_MS[tries]
      if (ms === undefined || reason === 'aborted' || reason === 'not_pleach')
        throw isInDoubt ? withKey(error, once) : error
      await pause(ms, options.signal)
    }
  }
}

function withKey(error: PleachError, once: string): NoAnswer {
  return (error instanceof NoAnswer ? error : new NoAnswer('lost', error.message)).under(once)
}

/** Ends early with the signal. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', end)
      resolve()
    }
    const timer = setTimeout(end, signal?.aborted ? 0 : ms)
    signal?.addEventListener('abort', end)
  })
}
