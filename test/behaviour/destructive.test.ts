import { expect, it } from 'vitest'
import { approvalCommands } from '../../src/domain/approvals/index.js'
import { isReadOnly } from '../../src/domain/commands/command.js'
import { creativeCommands } from '../../src/domain/creatives/index.js'
import { importCommands } from '../../src/domain/import/index.js'
import { teamCommands } from '../../src/domain/team/index.js'
import { trackerCommands } from '../../src/domain/trackers/index.js'
import { upkeepCommands } from '../../src/domain/upkeep/index.js'
import { workCommands } from '../../src/domain/work/index.js'

it('marks every write to the tree and the team as destructive, but those that only add', () => {
  const commands = [
    ...creativeCommands,
    ...importCommands,
    ...trackerCommands,
    ...approvalCommands,
    ...teamCommands,
    ...workCommands,
    ...upkeepCommands,
  ]
  const adding = commands.filter((command) => !isReadOnly(command) && !command.destructive)
  expect(adding.map(({ name }) => name)).toEqual([
    'creative_create_service',
    'creative_undelete',
    'creative_import_service',
    'tracker_import',
    'actor_add',
    'creative_ready',
  ])
})
