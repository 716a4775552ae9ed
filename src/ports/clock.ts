export interface Clock {
  /** Milliseconds since the Unix epoch. */
  now(): number
  /** Resolves when the time has passed or the signal aborts. It never rejects. */
  sleep(milliseconds: number, signal?: AbortSignal): Promise<void>
}
