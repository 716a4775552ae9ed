import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { defineCommand, defineModule } from '../../src/composition/index.js'
import { DirDrafter, newDraftTool, register } from '../../src/entry-points/filesystem.js'
import { refusalOf, tempFolder, testWorkspace } from '../support/workspace.js'

const DRAFT = { name: 'review', description: 'Review a change', body: 'Read it twice.' }

async function hostsTools() {
  const [served, held] = [tempFolder(), tempFolder()]
  mkdirSync(join(served, 'deploy'))
  writeFileSync(
    join(served, 'deploy/SKILL.md'),
    '---\nname: deploy\ndescription: Ship it\n---\nTag first.\n',
  )

  const commands = [newDraftTool(new DirDrafter(held))]
  await register(commands, served)
  return { commands, held }
}

test.each([
  ['as commands', (commands) => ({ commands })],
  ['in a module', (commands) => ({ modules: [defineModule({ name: 'shelf', commands })] })],
  ['without skills', (commands) => ({ commands, without: ['skills'] })],
])(
  "the tools of register and newDraftTool take the place of pleach's own, %s",
  async (_, optionsOf) => {
    const { commands, held } = await hostsTools()
    const workspace = await testWorkspace(optionsOf(commands))

    expect(await workspace.call('Skill', { name: 'deploy' })).toContain('Tag first.')
    await workspace.call('SkillDraft', DRAFT)
    expect(existsSync(join(held, 'review/SKILL.md'))).toBe(true)

    const offered = (await workspace.tools()).filter(({ name }) => name === 'Skill')
    expect(offered).toMatchObject([{ description: expect.stringContaining('- deploy: Ship it') }])
    expect((await refusalOf(workspace.as('nobody').call('Skill'))).code).toBe('unauthenticated')
  },
)

test('no other command can be replaced, and none twice', async () => {
  const { commands } = await hostsTools()
  const list = defineCommand({
    name: 'skill_list',
    description: 'List.',
    input: {},
    kind: 'read',
    run: async () => [],
  })

  await expect(testWorkspace({ commands: [list] })).rejects.toThrow(
    'Two commands are named skill_list',
  )
  await expect(testWorkspace({ commands: [...commands, ...commands] })).rejects.toThrow(
    'Two commands are named SkillDraft',
  )
})
