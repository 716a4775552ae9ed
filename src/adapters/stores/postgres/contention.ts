import { setTimeout as sleep } from 'node:timers/promises'
import { DriverError } from './errors.js'

/** A write that has lost this often runs alone, where it cannot lose. */
const SHARED_ATTEMPTS = 2
/** For this long after that, the store's other writes run alone after one loss. */
const CROWDED_MS = 1000

/**
 * The modes in which writes lock the stamp's table. A table lock, unlike an advisory one, is taken
 * before the snapshot, so a write that waited for it sees all that was committed meanwhile.
 */
export const LOCK_MODES = {
  /** From the start of a shared attempt. It keeps out only upgrades and hosts' own transactions. */
  reading: 'ROW SHARE',
  /** From the first change that a shared attempt sends, which mostly goes with its commit. */
  writing: 'ROW EXCLUSIVE',
  /** It keeps out `writing` and itself, and lets the others read on. */
  alone: 'SHARE ROW EXCLUSIVE',
} as const

/**
 * Runs a write again until it wins. Even in a crowd the first attempt is shared: it finds out what
 * the write reads, so that the attempt which holds up all others can fetch that at once.
 */
export class Contention {
  private crowdedUntil = 0

  async run<T>(attempt: (isAlone: boolean) => Promise<T>): Promise<T> {
    const shared = performance.now() < this.crowdedUntil ? 1 : SHARED_ATTEMPTS
    for (let count = 1; ; count++) {
      const isAlone = count > shared
      try {
        return await attempt(isAlone)
      } catch (error) {
        if (!(error instanceof DriverError)) throw error
        // A clash with a row that another write has just added is a conflict too.
        if (!error.isConflict && (isAlone || !error.isDuplicate)) throw error
        if (error.isConflict && count >= shared) this.crowdedUntil = performance.now() + CROWDED_MS
      }
      await sleep(Math.random() * 2 * Math.min(count, 50))
    }
  }
}
