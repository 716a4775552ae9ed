import { PleachError } from '../../../ports/index.js'
import { step } from '../../core/index.js'
import { type Creative, isLeaf } from '../../tree/index.js'

export function refuseNote({ id, note }: Creative): void {
  if (!note) return
  throw new PleachError(
    'conflict',
    `Creative ${id} is a note, which carries no work. Set note to false to make it a task.`,
  )
}

export function requireTask(creative: Creative): void {
  const { id } = creative
  refuseNote(creative)
  if (isLeaf(creative)) return
  throw new PleachError(
    'conflict',
    `Creative ${id} is not a leaf: its progress follows its children. Complete or reopen those instead.`,
    { next: [step('See them', 'creative_retrieval_service', { id })] },
  )
}
