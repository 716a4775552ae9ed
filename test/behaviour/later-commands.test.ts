import { expect, test } from 'vitest'
import { defineCommand } from '../../src/composition/index.js'
import { COMMANDS, LATER_COMMANDS } from '../../src/domain/workspace/index.js'
import { heardWarnings } from '../support/warnings.js'
import { refusalOf, testWorkspace } from '../support/workspace.js'

const FIRST_RELEASE_COMMANDS = 110

const own = (name) =>
  defineCommand({ name, description: 'Mine.', input: {}, kind: 'read', run: async () => 'mine' })

test("a host's command keeps a name that pleach took later, with a warning", async () => {
  const heard = heardWarnings()
  const workspace = await testWorkspace({ commands: LATER_COMMANDS.map(own) })

  for (const name of LATER_COMMANDS) expect(await workspace.call(name)).toBe('mine')
  expect(workspace.commands).toHaveLength(COMMANDS.length)
  expect(heard).toContainEqual(expect.stringContaining("event_list hides pleach's own"))
})

test("two of the host's, or a name of the first release, are still refused", async () => {
  heardWarnings()
  const module = { name: 'agenda', commands: [own('event_list')] }
  for (const options of [
    { commands: [own('whoami')] },
    { commands: [own('event_list')], modules: [module] },
  ])
    expect((await refusalOf(testWorkspace(options))).message).toContain('Two commands are named')
})

test('every command since the first release is listed as a later one', () => {
  const others = COMMANDS.filter(({ name }) => !LATER_COMMANDS.includes(name))
  expect(others).toHaveLength(FIRST_RELEASE_COMMANDS)
})
