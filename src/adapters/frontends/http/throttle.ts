const MOST_KEYS = 10_000

/** A bucket for each key, which holds `burst` and refills at `perSecond`. */
export class Throttle {
  private readonly buckets = new Map<string, { left: number; at: number }>()

  constructor(
    private readonly burst: number,
    private readonly perSecond: number,
  ) {}

  /** 0 if it may go on, and else the seconds to wait. */
  take(key: string, now: number): number {
    const { left = this.burst, at = now } = this.buckets.get(key) ?? {}
    const refilled = Math.min(this.burst, left + (Math.max(0, now - at) / 1000) * this.perSecond)

    // Set anew, so that the map's first key is the one that was unused for longest.
    this.buckets.delete(key)
    this.buckets.set(key, { left: refilled >= 1 ? refilled - 1 : refilled, at: now })
    if (this.buckets.size > MOST_KEYS) this.buckets.delete(this.buckets.keys().next().value ?? '')
    return refilled >= 1 ? 0 : Math.ceil((1 - refilled) / this.perSecond)
  }
}
