/** Where something stands in a chain of turns and runs that start each other. */
export interface Cause {
  /** Shared by all that one first turn or run led to. Empty outside a chain. */
  readonly chain: string
  /** How many turns and runs in a row led to it. */
  readonly hops: number
}

/**
 * The cause of a person's own action, a cron tick, a webhook, and what an agent does outside any
 * turn.
 */
export const NO_CAUSE: Cause = { chain: '', hops: 0 }

export function causeOf({ chain = '', hops = 0 }: Partial<Cause>): Cause {
  return { chain, hops }
}

/** The cause of all that is done in this turn or run. */
export function causedBy({ chain, hops }: Cause): Cause {
  return { chain, hops: hops + 1 }
}
