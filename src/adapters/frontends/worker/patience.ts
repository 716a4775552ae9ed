import { setTimeout as sleep } from 'node:timers/promises'
import type { FaultListener } from '../../../domain/core/index.js'
import { reportedRefusal } from '../../../domain/workspace/index.js'
import { PleachError } from '../../../ports/index.js'

export const RETRY_MS = 1000

/** A cancel is noticed at the next heartbeat. */
const LONGEST_BEAT_MS = 1000

const LONGEST_PAUSE_MS = 15 * 60_000

/** Retries while the store is unavailable. With no answer, `signal` ended the wait. */
export async function patiently<T>(
  work: () => Promise<T>,
  signal: AbortSignal,
  log: (line: string) => void,
): Promise<T | undefined> {
  for (let tries = 0; !signal.aborted; tries++) {
    try {
      return await work()
    } catch (error) {
      if (!isTemporary(error)) throw error
      if (tries === 0) log(`${error.message} Waiting for it.`)
    }
    await nap(RETRY_MS, signal)
  }
  return undefined
}

export function isTemporary(error: unknown): error is PleachError {
  return error instanceof PleachError && error.code === 'unavailable'
}

/** Sleeps, unless the signal ends it early. */
export function nap(milliseconds: number, signal: AbortSignal): Promise<void> {
  return sleep(milliseconds, undefined, { signal }).catch(() => undefined)
}

/** The wait after a client has been refused `times` in a row: each is twice as long as the last. */
export function pauseAfter(times: number, firstMs: number): number {
  return Math.min(firstMs * 2 ** (times - 1), LONGEST_PAUSE_MS)
}

export interface Heartbeats {
  /** A heartbeat was refused, so the work is no longer ours. */
  readonly lost: AbortSignal
  stop(): void
}

/** Renews a lease until it is stopped. A store that is away does not count as a refusal. */
export function startHeartbeats(
  beat: () => Promise<unknown>,
  leaseMs: number,
  onFault: FaultListener,
): Heartbeats {
  const lost = new AbortController()
  const onError = (error: unknown): void => {
    if (!isTemporary(reportedRefusal(error, onFault))) lost.abort(error)
  }
  const timer = setInterval(
    () => void beat().catch(onError),
    Math.min(LONGEST_BEAT_MS, leaseMs / 3),
  )
  return { lost: lost.signal, stop: () => clearInterval(timer) }
}
