import { expect, it } from 'vitest'
import { isReadOnly } from '../../src/domain/core/commands/command.js'
import { MODULES } from '../../src/domain/workspace/catalog.js'

it('marks every write to the tree as destructive, but those that only add', () => {
  const { commands } = MODULES.find(({ name }) => name === 'planning')
  const adding = commands.filter((command) => !isReadOnly(command) && !command.destructive)
  expect(adding.map(({ name }) => name)).toEqual([
    'creative_ready',
    'creative_create_service',
    'creative_undelete',
    'creative_import_service',
    'tracker_import',
  ])
})
