import type { Reader } from '../../../ports/index.js'
import { actors } from '../../access/index.js'
import { onlySubmits, submittedWarning, unlandedWarning } from '../../attempts/index.js'
import type { Actor, Scope, WriteScope } from '../../core/index.js'
import {
  type Creative,
  type CreativeEvent,
  eventsBack,
  loadHolders,
  UNASSIGNED,
} from '../../tree/index.js'
import { HAD, tellHolder } from './tell-holder.js'

/** Completes a working copy. If another has it, they are told and the caller is warned. */
export async function completeLeaf(scope: WriteScope, leaf: Creative): Promise<string[]> {
  if (leaf.own_progress === 1) return []
  if (await onlySubmits(scope, leaf)) return [submittedWarning(leaf)]

  const holder = await otherHolder(scope, leaf)
  leaf.own_progress = 1
  if (leaf.attempt_id !== 0) return [unlandedWarning(leaf)]
  if (!holder) return []

  const notice = `${scope.actor.name} completed Creative ${leaf.id}${HAD}`
  await tellHolder(scope, leaf, holder, notice)
  return [`${holder.name} had Creative ${leaf.id}, and may still be working on it.`]
}

/** Starts a working copy afresh. It warns if that ends the claim of one who never finished. */
export async function reopenLeaf(scope: WriteScope, leaf: Creative): Promise<string[]> {
  if (leaf.own_progress !== 1) return []
  const holder = leaf.claimed ? await otherHolder(scope, leaf) : undefined
  Object.assign(leaf, { own_progress: 0 }, leaf.claimed && UNASSIGNED)

  if (!holder || (await lastCompletion(scope.tx, leaf))?.actor_id === holder.id) return []
  return [
    `${holder.name} had Creative ${leaf.id} until another completed it, and that claim has ended. ` +
      'Assign it to them if they should go on.',
  ]
}

/** None for a Creative that was made complete. */
export async function lastCompletion(
  tx: Reader,
  leaf: Creative,
): Promise<CreativeEvent | undefined> {
  for await (const event of eventsBack(tx, leaf)) if (event.after.own_progress === 1) return event
  return undefined
}

/** Who has it, if that is someone other than the caller. */
export async function otherHolder(scope: Scope, leaf: Creative): Promise<Actor | undefined> {
  if (leaf.assignee_id === 0 || leaf.assignee_id === scope.actor.id) return undefined
  const holderId = (await loadHolders(scope, [leaf]))(leaf)
  return holderId === 0 ? undefined : actors.getKnown(scope.tx, holderId)
}
