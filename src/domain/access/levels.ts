import { PleachError } from '../../ports/index.js'
import type { Actor, Level } from '../core/index.js'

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

export function lower(a: Level, b: Level): Level {
  return allows(a, b) ? b : a
}

/** An actor that may do only what the others may too. */
export function limited<Own extends Actor>(actor: Own, others: readonly Actor[]): Own {
  const limitedBy = others.filter(({ id }) => id !== actor.id)
  if (limitedBy.length === 0) return actor
  return {
    ...actor,
    limitedBy,
    operator: false,
    access: limitedBy.map(({ access }) => access).reduce(lower, actor.access),
  }
}

export function requireOperator(actor: Actor): void {
  if (actor.operator) return
  throw new PleachError(
    'forbidden',
    `Only an operator may do this, and ${actor.name} is not one. Ask the workspace's owner.`,
  )
}
