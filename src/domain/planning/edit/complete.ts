import { defineCommand, field, LIMITS } from '../../core/index.js'
import { contentAt, saveTree, seeIds, unknownCreative, WorkingSet } from '../../tree/index.js'
import { blockerWarnings } from './blocked-by.js'
import { type Changed, changedAt, changedLine } from './changed.js'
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
    const leaves = ids.map((id) => {
      const seen = known.get(id)
      if (!seen) throw unknownCreative(id)
      const leaf = set.edit(contentAt(seen, 'write'))
      requireTask(leaf)
      if (leaf.own_progress !== 1) set.revise(leaf).own_progress = 1
      return { seen, leaf }
    })
    await saveTree(set)

    const results: Changed[] = []
    for (const { seen, leaf } of leaves) {
      results.push(changedAt(seen.parentId, seen.node, leaf, await blockerWarnings(scope, leaf)))
    }
    return { success: true, results }
  },
  render: ({ results }) => results.map((result) => `Completed ${changedLine(result)}`).join('\n'),
})
