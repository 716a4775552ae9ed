export interface Clock {
  /** Milliseconds since the Unix epoch. */
  now(): number
  /**
   * Resolves when the time has passed or the signal aborts. It never rejects. Unless aborted, it
   * lets the event loop turn first, even on a clock that skips the time: pleach sleeps in loops
   * while it waits for a thread or a socket.
   */
  sleep(milliseconds: number, signal?: AbortSignal): Promise<void>
}
