import { PleachError } from '../../ports/index.js'
import { allows, isGuest } from '../access/index.js'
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

/** Nobody has reviewed a draft, so it may quote work that is not shared. */
export function isDraftReader(actor: Actor): boolean {
  return !isGuest(actor)
}

export function requireDraftReader(actor: Actor): void {
  if (isDraftReader(actor)) return
  throw new PleachError(
    'forbidden',
    'Drafts and versions of skills need read access to the workspace, and you have no_access. Ask an operator.',
  )
}

export function requireDraftReaderOf(outside: OutsideScope): Promise<void> {
  return outside.read(async ({ actor }) => requireDraftReader(actor))
}
