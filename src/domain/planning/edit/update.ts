import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { isWithin } from '../../access/index.js'
import {
  defineCommand,
  field,
  type InputOf,
  LIMITS,
  oneLine,
  step,
  type WriteScope,
} from '../../core/index.js'
import { fireDropTriggers, lostReplyWarnings } from '../../dispatch/index.js'
import {
  contentAt,
  type Creative,
  descendantsOf,
  descriptions,
  mergeFields,
  moveCreative,
  nodeAt,
  refuseDeadlock,
  refuseInbox,
  requireDestination,
  requireSeen,
  saveTree,
  type Seen,
  WorkingSet,
} from '../../tree/index.js'
import { assign, firstChildWarnings } from './assign.js'
import { blockerWarnings } from './blocked-by.js'
import { type Changed, changed, changedLine, withDescription } from './changed.js'
import { completeLeaf, reopenLeaf } from './completion.js'
import { editBlockers, editTags, listFields } from './lists.js'
import { replaceText } from './replace-text.js'
import { reopenedWarnings } from './freed.js'
import { htmlField, sharedFields } from './shared-fields.js'
import { refuseNote, requireTask } from './task-checks.js'
import { tellHolders } from './tell-holder.js'

const holdField = () =>
  field
    .parsed<string, string | false>(
      `must be one line of up to ${LIMITS.reason.max} characters`,
      (value) => {
        if (value === false) return ''
        const reason = typeof value === 'string' ? oneLine(value).trim() : undefined
        if (reason === undefined || reason.length > LIMITS.reason.max) return undefined
        return /^(none|false)$/i.test(reason) ? '' : reason
      },
    )
    .meta({
      type: 'string',
      description: 'Why it waits. It is not ready and keeps its claim until "" ends the hold',
    })

export const updateFields = () => ({
  id: field.id('The Creative'),
  description: field.longText('Markdown that replaces the whole description').optional(),
  progress: z
    .number()
    .refine((value) => value === 1, 'can only be set to 1, which completes a leaf')
    .optional()
    .describe('Only 1, which completes a leaf'),
  parent_id: field.parentId('Move it under this parent; 0 makes it a root').optional(),
  ...sharedFields(),
  ...listFields(),
  reopen: field.flag('Make a completed leaf open again').optional(),
  assignee: field.actorRef('Who has it: a name, "me" to claim it, or "none"').optional(),
  hold: holdField().optional(),
  if_version: z.int().min(1).optional().describe('Refuse unless its version is still this'),
  archived: field.flag('An archived Creative is hidden and not counted').optional(),
})

export type UpdateInput = InputOf<ReturnType<typeof updateFields>>

export const updateCommand = defineCommand({
  name: 'creative_update_service',
  description:
    'Complete, edit, assign or move a Creative; pass only what changes. ' +
    "A parent's progress follows its children and cannot be set.",
  group: 'tree',
  destructive: true,
  grows: [
    {
      with: 'target',
      given: ['parent_id', 'archived', 'blocked_by', 'add_blockers', 'hold'],
      why: 'What moves, archives, blocks or holds a Creative does the same to all under it.',
    },
  ],
  input: () => ({ ...updateFields(), html: htmlField() }),
  kind: 'write',
  async run({ html, ...input }, scope) {
    descriptions.prefetch(scope.tx, { index: 'id', equal: [input.id] })
    return withDescription(scope, await updateCreative(scope, input), html)
  },
  render: (answer) => `Updated ${changedLine(answer)}`,
})

/** Through a link, its place and archiving are its own, and all else is its origin's. */
export async function updateCreative(scope: WriteScope, input: UpdateInput): Promise<Changed> {
  const { id, parent_id, after_id, before_id, archived, if_version, ...edits } = input
  const isMove = (parent_id ?? after_id ?? before_id) !== undefined
  const isEdit = Object.values(edits).some((value) => value !== undefined)

  const seen = await requireSeen(scope, id)
  if (!isMove && !isEdit && archived === undefined) {
    throw new PleachError(
      'invalid',
      `Nothing to change in Creative ${id}. Give description, progress or another field.`,
    )
  }

  refuseUnseenChange(seen.content, if_version)

  const set = new WorkingSet(scope)
  const [node, content] = [set.edit(seen.node), set.edit(seen.content)]
  const displaced = isEdit ? await editContent(scope, set, contentAt(seen, 'write'), input) : []
  if (archived !== undefined) await archive(set, seen, archived)
  const destination = isMove ? await requireDestination(scope, input) : undefined
  if (destination) await moveCreative(scope, set, nodeAt(seen, 'write'), destination)
  await saveTree(set)
  await fireDropTriggers(scope, set)

  if (input.blocked_by?.length || input.add_blockers?.length)
    await refuseDeadlock(scope, content, 'blockers')
  if (node.parent_id !== seen.node.parent_id) await refuseDeadlock(scope, node, 'place')
  const takesItOn =
    input.progress !== undefined || (input.assignee !== undefined && content.claimed)
  const warnings = [
    ...displaced,
    ...(takesItOn ? await blockerWarnings(scope, content) : []),
    ...(archived && !seen.node.archived
      ? await lostReplyWarnings(scope, ({ creative }) => isWithin(creative, node))
      : []),
    ...firstChildWarnings(set, destination?.parent),
    ...(await reopenedWarnings(set)),
  ]
  return changed(scope, node, content, warnings)
}

function refuseUnseenChange({ id, version }: Creative, seenVersion: number | undefined): void {
  if (seenVersion === undefined || seenVersion === version) return
  throw new PleachError(
    'conflict',
    `Creative ${id} is at version ${version}, not ${seenVersion}: it has changed since you read it. Read it again first.`,
    { details: { version }, next: [step('See what changed', 'creative_history', { id })] },
  )
}

/** Gives warnings of what it took from others. */
async function editContent(
  scope: WriteScope,
  set: WorkingSet,
  stored: Creative,
  input: UpdateInput,
): Promise<string[]> {
  const { description, note, priority, hold, assignee, progress, reopen } = input
  if (progress !== undefined && reopen)
    throw new PleachError('invalid', 'Give progress or reopen, not both.')
  if (note === false) refuseInbox(stored, 'made a task')

  const creative = set.edit(stored)
  const warnings: string[] = []
  if (description !== undefined) {
    const hasRead = input.if_version !== undefined
    warnings.push(...(await replaceText(set, stored, description, { hasRead })))
  }
  await editTags(scope, creative, input)
  await editBlockers(scope, creative, input)
  Object.assign(creative, { note: note ?? creative.note, priority: priority ?? creative.priority })
  creative.external_id = input.external_id ?? creative.external_id
  creative.fields = mergeFields(creative.fields, input.fields)

  if (progress !== undefined || reopen) requireTask(creative)
  if (hold || (assignee !== undefined && assignee.toLowerCase() !== 'none')) refuseNote(creative)
  if (progress !== undefined) warnings.push(...(await completeLeaf(scope, creative)))
  if (reopen) warnings.push(...(await reopenLeaf(scope, creative)))
  if (assignee !== undefined) await assign(scope, creative, assignee)
  if (creative.assignee_id !== stored.assignee_id && progress === undefined)
    await tellHolders(scope, [stored], creative.assignee_id === 0 ? 'released' : 'reassigned')
  creative.hold = hold ?? creative.hold

  // Setting a field to its current value makes no new version, and makes no approval stale.
  if (set.replacedTexts.has(creative.id) || JSON.stringify(creative) !== JSON.stringify(stored))
    set.revise(creative)
  return warnings
}

async function archive(set: WorkingSet, seen: Seen, archived: boolean): Promise<void> {
  const node = nodeAt(seen, 'write')
  refuseInbox(node, 'archived')
  if (node.archived === archived) return
  set.revise(node).archived = archived

  if (!archived || node.progress === 1) return
  const below = node.children > 0 ? await descendantsOf(set.tx, node) : []
  await tellHolders(set.scope, [node, ...below], 'archived')
}
