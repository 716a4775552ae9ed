import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js'
import { expect, test } from 'vitest'
import { createMcpServer } from '../../src/adapters/frontends/mcp/index.js'
import { register, skillFolders } from '../../src/entry-points/filesystem.js'
import { parseSkill } from '../../src/domain/index.js'
import { connect } from '../support/program.js'
import { refusalOf, tempFolder, testWorkspace } from '../support/workspace.js'

const ABOUT = 'Ship the current build to production'
const FLAG = 'disable-model-invocation: true'
const textOf = (name, more = '', about = ABOUT) =>
  `---\nname: ${name}\ndescription: ${about}\n${more}\n---\nSteps for $ARGUMENTS.\n`

function put(folder, text) {
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'SKILL.md'), text)
}

/** `deploy` is for people only, and shadows a copy that is not. */
async function served() {
  const project = tempFolder()
  const folder = join(project, '.pleach/skills')
  put(join(folder, 'deploy'), textOf('deploy', FLAG))
  writeFileSync(join(folder, 'deploy/hosts.txt'), 'Hosts')
  put(join(project, '.claude/skills/deploy'), textOf('deploy'))
  put(join(folder, 'notes'), textOf('notes', '', 'Write release notes'))

  const owner = await testWorkspace({ skills: skillFolders({ project, home: tempFolder() }) })
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  const [near, far] = InMemoryTransport.createLinkedPair()
  await createMcpServer(owner.as('bot')).connect(far)
  return { project, folder, owner, mcp: await connect(near) }
}

test.each([
  ...['true', '"true"', "'true'", 'True', 'TRUE', 'yes', 'on', '1', 'true # risky'].map((value) => [
    value,
    true,
    0,
  ]),
  ...['false', '"False"', 'no', 'off', '0', '', 'false # for now'].map((value) => [
    value,
    undefined,
    0,
  ]),
  ['ture', true, 1],
])('disable-model-invocation: %s is read as %s', (value, expected, warnings) => {
  const skill = parseSkill(textOf('deploy', `disable-model-invocation: ${value}`))
  expect([skill.disableModelInvocation, skill.warnings.length]).toEqual([expected, warnings])
})

test('nothing that a model reads names the skill', async () => {
  const { owner, mcp } = await served()
  const draft = { name: 'ship', description: `${ABOUT} now`, body: 'Ship it.' }
  const read = [
    await mcp.tools(),
    mcp.client.getInstructions(),
    await mcp.client.listResources(),
    await mcp.text('brief'),
    await mcp.text('Skill'),
    await mcp.text('Skill', { query: 'production' }),
    await mcp.refusal('Skill', { name: 'deplyo' }),
    await mcp.call('SkillDraft', draft),
  ]
  await owner.call('skill_import', { name: 'ship' })
  await owner.call('skill_evaluate', { name: 'ship' })
  read.push(await mcp.call('skill_versions'))

  expect(JSON.stringify(read)).toContain('notes: Write release notes')
  expect(JSON.stringify(read)).not.toContain('deploy')
})

test('no tool loads the skill or its files', async () => {
  const { owner, mcp } = await served()
  const name = 'deploy'
  const missing = { code: 'not_found', error: expect.stringContaining('There is no skill') }
  expect([
    await mcp.refusal('Skill', { name }),
    await mcp.refusal('Skill', { name, asset: 'hosts.txt' }),
    await mcp.refusal('meta_tool', { action: 'run', tool_name: 'Skill', arguments: { name } }),
    await refusalOf(owner.call('Skill', { name })),
    await refusalOf(owner.as('bot').call('skill_show', { name })),
  ]).toMatchObject([missing, missing, missing, missing, missing])

  for (const tool of ['skill_prompt', 'skill_show', 'skill_list'])
    expect((await mcp.refusal(tool, { name })).code).toBe('forbidden')
})

test('a skill at the top of the folder does not have it among its files', async () => {
  const { folder, mcp } = await served()
  put(folder, textOf('skills', '', 'An overview'))
  expect(await mcp.text('Skill', { name: 'skills', asset: 'notes/SKILL.md' })).toContain('Steps')
  expect(await mcp.text('Skill', { name: 'skills' })).not.toContain('deploy')
  const refusal = await mcp.refusal('Skill', { name: 'skills', asset: 'deploy/SKILL.md' })
  expect(refusal.code).toBe('not_found')
})

test('a person has it as a prompt, and can list and read it', async () => {
  const { owner, mcp } = await served()
  expect((await mcp.client.listPrompts()).prompts).toMatchObject([
    { name: 'deploy' },
    { name: 'notes' },
  ])
  const { messages } = await mcp.client.getPrompt({
    name: 'deploy',
    arguments: { arguments: 'v2' },
  })
  expect(messages[0].content.text).toBe('Steps for v2.')

  expect((await owner.call('skill_list')).skills[0].disable_model_invocation).toBe(true)
  expect(await owner.call('skill_show', { name: 'deploy', asset: 'hosts.txt' })).toBe('Hosts')
})

test("a host's own list of tools leaves it out", async () => {
  const { folder } = await served()
  const tools = []
  await register(tools, join(folder, 'deploy'))
  expect(tools).toEqual([])

  await register(tools, folder)
  expect(tools[0].description).toContain('notes')
  expect(tools[0].description).not.toContain('deploy')
})

test('a draft is not imported into the store, where it would lose the setting', async () => {
  const { project, owner } = await served()
  put(join(project, '.pleach/skills-quarantine/ship'), textOf('ship', `origin: model\n${FLAG}`))
  const refusal = await refusalOf(owner.call('skill_import', { name: 'ship' }))
  expect(refusal.message).toContain('disable-model-invocation')
  expect((await owner.call('skill_versions')).versions).toEqual([])
})
