import * as z from 'zod'
import { defineCommand, type InputOf, step } from '../commands/command.js'
import * as field from '../commands/fields.js'
import { PleachError } from '../commands/refusal.js'
import type { WriteScope } from '../commands/scope.js'
import { type Creative, described, descriptions, isLeaf } from '../tree/creatives.js'
import { requireDestination } from '../tree/destination.js'
import { moveCreative, refuseInbox } from '../tree/relocate.js'
import { saveTree } from '../tree/save.js'
import { contentAt, nodeAt, requireSeen, type Seen } from '../tree/seen.js'
import { retag } from '../tree/tags.js'
import { WorkingSet } from '../tree/working-set.js'
import { type Changed, changed, changedLine, withDescription } from './changed.js'
import { htmlField, sharedFields } from './shared-fields.js'

export const updateFields = {
  id: field.id('The Creative'),
  description: field.longText('Markdown that replaces the whole description').optional(),
  progress: z
    .number()
    .refine((value) => value === 1, 'can only be set to 1, which completes a leaf')
    .optional()
    .describe('Only 1, which completes a leaf'),
  parent_id: field.parentId('Move it under this parent; 0 makes it a root').optional(),
  ...sharedFields,
  archived: field.flag('An archived Creative is hidden and not counted').optional(),
}

export type UpdateInput = InputOf<typeof updateFields>

export const updateCommand = defineCommand({
  name: 'creative_update_service',
  description:
    'Complete, edit or move a Creative; pass only what changes. progress: 1 completes a leaf, and ' +
    "its ancestors' progress follows. A parent's progress cannot be set.",
  group: 'tree',
  destructive: true,
  input: { ...updateFields, html: htmlField },
  kind: 'write',
  run: async ({ html, ...input }, scope) =>
    withDescription(scope, await updateCreative(scope, input), html),
  render: (answer) => `Updated ${changedLine(answer)}`,
})

/** Through a link, its place and archiving are its own, and all else is its origin's. */
export async function updateCreative(scope: WriteScope, input: UpdateInput): Promise<Changed> {
  const { id, parent_id, after_id, before_id, archived, ...edits } = input
  const isMove = (parent_id ?? after_id ?? before_id) !== undefined
  const isEdit = Object.values(edits).some((value) => value !== undefined)

  const seen = await requireSeen(scope, id)
  if (!isMove && !isEdit && archived === undefined) {
    throw new PleachError(
      'invalid',
      `Nothing to change in Creative ${id}. Give description, progress or another field.`,
    )
  }

  const set = new WorkingSet(scope.tx, scope.now)
  if (isEdit) await editContent(scope, set.revise(contentAt(seen, 'write')), input)
  if (archived !== undefined) archive(set, seen, archived)
  if (isMove)
    await moveCreative(scope, set, nodeAt(seen, 'write'), await requireDestination(scope, input))
  await saveTree(set)

  return changed(scope, set.edit(seen.node), set.edit(seen.content))
}

async function editContent(
  { tx }: WriteScope,
  creative: Creative,
  input: UpdateInput,
): Promise<void> {
  const { description, tags, note, progress } = input
  if (description !== undefined) {
    Object.assign(creative, described(description))
    await descriptions.update(tx, [{ id: creative.id, text: description }])
  }
  if (tags) await retag(tx, creative, tags)
  if (note !== undefined) {
    refuseInbox(creative, 'made a task')
    creative.note = note
  }
  if (progress !== undefined) {
    requireTask(creative)
    creative.own_progress = progress
  }
}

function archive(set: WorkingSet, seen: Seen, archived: boolean): void {
  const node = nodeAt(seen, 'write')
  refuseInbox(node, 'archived')
  if (node.archived !== archived) set.revise(node).archived = archived
}

function requireTask(creative: Creative): void {
  const { id, note } = creative
  if (note) {
    throw new PleachError(
      'conflict',
      `Creative ${id} is a note, which carries no work. Set note to false to make it a task.`,
    )
  }
  if (isLeaf(creative)) return
  throw new PleachError(
    'conflict',
    `Creative ${id} is not a leaf: its progress follows its children. Complete those instead.`,
    { next: [step('See them', 'creative_retrieval_service', { id })] },
  )
}
