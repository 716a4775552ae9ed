import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { defineCommand, field, step } from '../../core/index.js'
import { contentAt, loadTaskFacts, requireSeen, saveTree, WorkingSet } from '../../tree/index.js'
import { type Changed, changedAt, changedLine } from './changed.js'
import { lastCompletion, otherHolder } from './completion.js'
import { requireTask } from './task-checks.js'
import { tellHolder } from './tell-holder.js'

export const undoCompleteCommand = defineCommand({
  name: 'creative_undo_complete',
  description:
    'Take back the completion of a leaf: it has its earlier progress, and whoever had it has it again.',
  group: 'tree',
  reach: 'unlisted',
  input: () => ({
    id: field.id('The leaf'),
    version: z
      .int()
      .min(1)
      .optional()
      .describe('The version that the completion answered with. A later completion is not undone'),
  }),
  kind: 'write',
  async run({ id, version }, scope): Promise<Changed & { assignee: string | null }> {
    const seen = await requireSeen(scope, id)
    const stored = contentAt(seen, 'write')
    requireTask(stored)
    if (stored.own_progress !== 1)
      throw new PleachError('conflict', `Creative ${id} is open, so there is nothing to undo.`)

    const completion = await lastCompletion(scope.tx, stored)
    if (version !== undefined && (completion?.version ?? 1) > version) {
      throw new PleachError(
        'conflict',
        `Creative ${id} was completed again after version ${version}. Read its history first.`,
        { next: [step('See what changed', 'creative_history', { id })] },
      )
    }

    // A completed leaf keeps its assignee, whose claim counts again once it is open.
    const set = new WorkingSet(scope)
    const leaf = set.revise(stored)
    leaf.own_progress = completion?.before.own_progress ?? 0
    await saveTree(set)

    const holder = await otherHolder(scope, leaf)
    const notice = `${scope.actor.name} took back the completion of Creative ${leaf.id}. It is yours again.`
    if (holder) await tellHolder(scope, leaf, holder, notice)

    const { assignee = null } = (await loadTaskFacts(scope, [leaf]))(leaf)
    return { ...changedAt(seen.parentId, seen.node, leaf, []), assignee }
  },
  render: (answer) =>
    `Reopened ${changedLine(answer)}${answer.assignee === null ? '' : `, which ${answer.assignee} has again`}`,
})
