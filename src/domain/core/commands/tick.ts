export interface Tick {
  readonly lapsed: number
  readonly fired: number
  /** When something is due next; null if nothing is. A later call may bring that forward. */
  readonly next_at: string | null
}

/** What one module did in a tick. */
export interface TickShare extends Partial<Pick<Tick, 'lapsed' | 'fired'>> {
  /** When it has something to do next, if it has. */
  readonly nextAt: number | undefined
}
