import { defineCommand, field, LIMITS } from '../../core/index.js'
import {
  contentAt,
  type Creative,
  saveTree,
  seeIds,
  type Seen,
  unknownCreative,
  WorkingSet,
} from '../../tree/index.js'
import { blockerWarnings } from './blocked-by.js'
import { type Changed, changedAt, changedLine } from './changed.js'
import { completeLeaf } from './completion.js'
import { requireTask } from './task-checks.js'

export const completeCommand = defineCommand({
  name: 'creative_complete',
  description: 'Complete several leaves at once: all of them or none.',
  group: 'tree',
  reach: 'unlisted',
  destructive: true,
  input: () => ({ ids: field.idList('The leaves: "12,45"', LIMITS.batch) }),
  kind: 'write',
  async run({ ids }, scope) {
    const known = await seeIds(scope, ids)
    const set = new WorkingSet(scope)
    const leaves: { seen: Seen; leaf: Creative; taken: string[] }[] = []
    for (const id of ids) {
      const seen = known.get(id)
      if (!seen) throw unknownCreative(id)
      const leaf = set.edit(contentAt(seen, 'write'))
      requireTask(leaf)
      const was = leaf.own_progress
      leaves.push({ seen, leaf, taken: await completeLeaf(scope, leaf) })
      if (leaf.own_progress !== was) set.revise(leaf)
    }
    await saveTree(set)

    const results: Changed[] = []
    for (const { seen, leaf, taken } of leaves) {
      const warnings = [...taken, ...(await blockerWarnings(scope, leaf))]
      results.push(changedAt(seen.parentId, seen.node, leaf, warnings))
    }
    return { success: true, results }
  },
  render: ({ results }) =>
    results
      .map(
        (result) => `${result.progress === 1 ? 'Completed' : 'Submitted'} ${changedLine(result)}`,
      )
      .join('\n'),
})
