import * as field from '../commands/fields.js'
import type { WriteScope } from '../commands/scope.js'
import { saveTree } from '../tree/save.js'
import { nodeAt, requireSeen } from '../tree/seen.js'
import { trashCreative } from '../tree/trash.js'
import { WorkingSet } from '../tree/working-set.js'

export interface Deleted {
  readonly success: true
  readonly id: number
  readonly title: string
}

export const deleteFields = { id: field.id('The Creative') }

export async function deleteCreative(scope: WriteScope, { id }: { id: number }): Promise<Deleted> {
  const seen = await requireSeen(scope, id)
  const set = new WorkingSet(scope)
  await trashCreative(scope, set, nodeAt(seen, 'write'))
  await saveTree(set)
  return { success: true, id, title: seen.content.title }
}
