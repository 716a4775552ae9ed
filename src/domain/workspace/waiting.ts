import type { Clock, Store } from '../../ports/index.js'
import { closedStoreError, type Wait } from '../core/index.js'
import { unlessAborted } from './aborts.js'

/** A store's watch is only a hint, so there is a poll behind it. */
const SLOW_POLL_MS = 2000

/** The waits of one workspace. */
export class Waiting {
  private readonly alarms = new Set<() => void>()
  isEnded = false

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  async until<T>(
    wait: Wait,
    attempt: () => Promise<T | undefined>,
    signals: readonly (AbortSignal | undefined)[],
  ): Promise<T | undefined> {
    if (wait.seconds === 0) return attempt()
    if (this.isEnded) throw closedStoreError()

    const deadline = this.clock.now() + wait.seconds * 1000
    let nap = new AbortController()
    const wake = () => nap.abort()
    const stopWatching = this.store.watch(wait.tables, wake)
    this.alarms.add(wake)
    for (const signal of signals) signal?.addEventListener('abort', wake)

    try {
      while (!this.isEnded && !signals.some((signal) => signal?.aborted)) {
        // Made before the attempt, so that a change during it ends the sleep after it.
        nap = new AbortController()
        const value = await attempt()
        const left = deadline - this.clock.now()
        if (value !== undefined || left <= 0) return value
        await this.clock.sleep(Math.min(left, wait.pollMs ?? SLOW_POLL_MS), nap.signal)
      }
      return undefined
    } catch (error) {
      // The signal ended it in an attempt, and not in a sleep.
      return unlessAborted(error)
    } finally {
      stopWatching()
      this.alarms.delete(wake)
      for (const signal of signals) signal?.removeEventListener('abort', wake)
    }
  }

  end(): void {
    this.isEnded = true
    for (const wake of this.alarms) wake()
  }
}
