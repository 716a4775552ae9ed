import { setImmediate } from 'node:timers/promises'

/** By `process.uptime`, since the first use of `performance` slows a start. */
const SLICE_SECONDS = 0.025

/** The driver never waits, so a long transaction would keep all else in the process from running. */
export class Pacer {
  private sliceStart = process.uptime()
  hasPaused = false

  constructor(private readonly mayPause: () => boolean = () => true) {}

  /** Lets the event loop turn, if the transaction has run for long enough. */
  readonly pause = (): Promise<void> | undefined =>
    process.uptime() - this.sliceStart < SLICE_SECONDS ? undefined : this.turn()

  private async turn(): Promise<void> {
    if (!this.mayPause()) {
      this.sliceStart = Infinity
      return
    }

    this.hasPaused = true
    // The first may come before the loop has looked at its sockets again.
    await setImmediate()
    await setImmediate()
    this.sliceStart = process.uptime()
  }
}
