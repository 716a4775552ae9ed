const STEP_MS = 10_000

/**
 * A time that changes with every write, as a `base` for an indexed column and the `rest` for another.
 * The base stays while it is less than ten seconds behind. Postgres takes two writes to one page of
 * an index for a conflict, so an exact index would make writers of different rows undo each other.
 */
export function splitTime(time: number, base: number): { base: number; rest: number } {
  const rest = time - base
  return rest >= 0 && rest < STEP_MS ? { base, rest } : { base: time, rest: 0 }
}
