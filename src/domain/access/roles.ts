import type { Actor } from '../core/index.js'

// The console imports these, so this file imports no code.

/** The person whom the first use of a store creates. */
export const OWNER_ID = 1

/** One who has only what is shared with them, and so is not told of the whole team. */
export function isGuest({ access, operator }: Pick<Actor, 'access' | 'operator'>): boolean {
  return access === 'no_access' && !operator
}
