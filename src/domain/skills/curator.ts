import { PleachError } from '../../ports/index.js'
import { allows } from '../access/index.js'
import type { Actor, OutsideScope } from '../core/index.js'

/** A skill steers every agent, so it takes a person who may write anywhere. */
export function isCurator(actor: Actor): boolean {
  return actor.operator || allows(actor.access, 'write')
}

export function requireCurator(actor: Actor): void {
  if (isCurator(actor)) return
  throw new PleachError(
    'forbidden',
    `Deciding on skills needs write access to the workspace, and you have ${actor.access}. Ask an operator.`,
  )
}

export function requireCuratorOf(outside: OutsideScope): Promise<void> {
  return outside.read(async ({ actor }) => requireCurator(actor))
}
