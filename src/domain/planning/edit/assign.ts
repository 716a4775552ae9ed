import { PleachError } from '../../../ports/index.js'
import { actors, loadAccess, resolveActor } from '../../access/index.js'
import { step, type WriteScope } from '../../core/index.js'
import {
  claim,
  type Creative,
  followWrites,
  isLeaf,
  loadHolders,
  UNASSIGNED,
  type WorkingSet,
} from '../../tree/index.js'

/** Assigning to oneself is a claim, which lapses and cannot take what another has. */
export async function assign(
  scope: WriteScope,
  creative: Creative,
  reference: string,
): Promise<void> {
  const word = reference.toLowerCase()
  if (word === 'none') return void Object.assign(creative, UNASSIGNED)

  const assignee = word === 'me' ? scope.actor : await resolveActor(scope, reference, creative)
  if (assignee.id === scope.actor.id) {
    await refuseTaken(scope, creative)
    return claim(scope, creative)
  }

  if (!(await loadAccess(scope.tx, [creative], assignee)).allows(assignee, creative, 'read')) {
    throw new PleachError(
      'conflict',
      `${assignee.name} may not read Creative ${creative.id}. Share it with them first.`,
    )
  }
  Object.assign(creative, { assignee_id: assignee.id, claimed: false })
  if (assignee.kind === 'agent') await followWrites(scope, assignee.id)
}

/** For a parent that was an assigned leaf until this change. Call it after the save. */
export function firstChildWarnings(set: WorkingSet, parent: Creative | undefined): string[] {
  if (!parent || parent.assignee_id === 0 || !isLeaf(parent) || isLeaf(set.edit(parent))) return []
  return [
    `Creative ${parent.id} was a claimed leaf. Its progress now follows its children: claim and complete those to finish it.`,
  ]
}

async function refuseTaken(scope: WriteScope, creative: Creative): Promise<void> {
  const holderId = (await loadHolders(scope, [creative]))(creative)
  if (holderId === 0 || holderId === scope.actor.id) return

  const { name } = await actors.getKnown(scope.tx, holderId)
  throw new PleachError(
    'conflict',
    `${name} has Creative ${creative.id}. Take another task, or release it first with assignee "none".`,
    {
      next: [step('Take the next ready task', 'creative_ready', { claim: true })],
    },
  )
}
