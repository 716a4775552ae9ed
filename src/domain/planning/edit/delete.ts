import { field, type WriteScope } from '../../core/index.js'
import { nodeAt, requireSeen, saveTree, trashCreative, WorkingSet } from '../../tree/index.js'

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
