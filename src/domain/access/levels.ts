import { PleachError } from '../commands/refusal.js'
import type { Level } from '../commands/scope.js'

export const LEVELS = ['no_access', 'read', 'feedback', 'write', 'admin'] as const satisfies Level[]

export function allows(held: Level, needed: Level): boolean {
  return LEVELS.indexOf(held) >= LEVELS.indexOf(needed)
}

/** For a caller who may read the thing; one who may not is told that it does not exist. */
export function requireLevel(held: Level, needed: Level, creativeId: number): void {
  if (allows(held, needed)) return
  throw new PleachError(
    'forbidden',
    `This needs ${needed} access to Creative ${creativeId}, and you have ${held}. ` +
      'Ask one of its admins to share it with you.',
    { details: { creative_id: creativeId, needed, held } },
  )
}
