import { setTimeout as sleep } from 'node:timers/promises'
import { DriverError } from './errors.js'

/** A write that has lost this often runs alone, where it cannot lose. */
const SHARED_ATTEMPTS = 2
/** For this long after that, the store's other writes do not try their luck either. */
const CROWDED_MS = 1000

/**
 * Runs a write again until it wins. Postgres tracks reads by index page, so the writes to a busy
 * queue conflict even when their rows differ, and taking turns then costs less than losing.
 */
export class Contention {
  private crowdedUntil = 0

  async run<T>(attempt: (isAlone: boolean) => Promise<T>): Promise<T> {
    for (let count = 1; ; count++) {
      const isAlone = count > SHARED_ATTEMPTS || performance.now() < this.crowdedUntil
      try {
        return await attempt(isAlone)
      } catch (error) {
        if (!(error instanceof DriverError)) throw error
        // A clash with a row that another write has just added is a conflict too.
        if (!error.isConflict && (isAlone || !error.isDuplicate)) throw error
        if (error.isConflict && count >= SHARED_ATTEMPTS)
          this.crowdedUntil = performance.now() + CROWDED_MS
      }
      await sleep(Math.random() * 2 * Math.min(count, 50))
    }
  }
}
