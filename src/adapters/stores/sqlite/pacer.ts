import { setImmediate } from 'node:timers/promises'

/** By `process.uptime`, since the first use of `performance` slows a start. */
const SLICE_SECONDS = 0.025

/** The driver never waits, so a long transaction would keep all else in the process from running. */
export class Pacer {
  private sliceStart = process.uptime()
  hasPaused = false

  /** Lets the event loop turn, if the transaction has run for long enough. */
  readonly pause = (): Promise<void> | undefined => {
    if (process.uptime() - this.sliceStart < SLICE_SECONDS) return undefined

    this.hasPaused = true
    return this.turn()
  }

  private async turn(): Promise<void> {
    // The first may come before the loop has looked at its sockets again.
    await setImmediate()
    await setImmediate()
    this.sliceStart = process.uptime()
  }
}
