import { defineCommand } from '../commands/command.js'
import * as field from '../commands/fields.js'
import { LIMITS } from '../commands/limits.js'
import { type Changed, changedLine } from './changed.js'
import { updateCreative } from './update.js'

export const completeCommand = defineCommand({
  name: 'creative_complete',
  description: 'Complete several leaves at once: all of them or none.',
  group: 'tree',
  reach: 'unlisted',
  input: { ids: field.idList('The leaves: "12,45"', LIMITS.batch) },
  kind: 'write',
  async run({ ids }, scope) {
    const results: Changed[] = []
    for (const id of ids) results.push(await updateCreative(scope, { id, progress: 1 }))
    return { success: true, results }
  },
  render: ({ results }) => results.map((result) => `Completed ${changedLine(result)}`).join('\n'),
})
