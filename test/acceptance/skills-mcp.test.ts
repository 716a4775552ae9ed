import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { MODERN, MODES } from '../support/mcp-client.js'
import { sandbox, sandboxWith } from '../support/program.js'
import { DRAFT, namesOf, putSkill } from './skill-files.js'

const { name } = DRAFT

/** `told` resolves once the client has heard that both its tools and its prompts changed. */
async function listen({ client }, mode) {
  if (mode === MODERN) await client.listen({ toolsListChanged: true, promptsListChanged: true })
  const heard = (list) =>
    new Promise((resolve) =>
      client.setNotificationHandler(`notifications/${list}/list_changed`, resolve),
    )
  return { told: Promise.all(['tools', 'prompts'].map(heard)) }
}

const offerOf = async (mcp) => (await mcp.tools()).find((tool) => tool.name === 'Skill').description

describe.each(MODES)('with the official client in %s mode', (mode) => {
  test.each([true, false])(
    'a draft reaches the same connection once a person promotes it (a store exists: %s)',
    async (hasStore) => {
      const box = sandboxWith(mode)
      if (hasStore) await box.library()
      putSkill(join(box.folder, '.claude/skills'), 'release-notes')
      const mcp = await box.mcp()

      expect(await mcp.call('SkillDraft', DRAFT)).toMatchObject({
        similar_skills: ['release-notes'],
        warnings: expect.arrayContaining([expect.stringContaining('release-notes')]),
      })
      expect((await mcp.refusal('Skill', { name })).code).toBe('not_found')
      await expect(mcp.client.getPrompt({ name })).rejects.toThrow(/no skill/)
      expect(await offerOf(mcp)).not.toContain(name)

      const { told } = await listen(mcp, mode)
      expect((await box.run(`skills promote ${name}`, { input: 'y\n' })).code).toBe(0)
      await told

      expect(await offerOf(mcp)).toContain(`- ${name}: ${DRAFT.description}`)
      expect(await mcp.text('Skill', { name })).toContain(DRAFT.body)
      expect(namesOf((await mcp.client.listPrompts()).prompts)).toEqual([name, 'release-notes'])
      const { messages } = await mcp.client.getPrompt({ name, arguments: { arguments: 'v2' } })
      expect(messages[0].content.text).toContain('Sum up v2.')
      expect(existsSync(box.store)).toBe(hasStore)
    },
  )

  test('a version activated in a store that was made after the server started is announced', async () => {
    const box = sandboxWith(mode)
    const mcp = await box.mcp()
    expect(await offerOf(mcp)).toContain('no skills yet')

    const { told } = await listen(mcp, mode)
    const owner = await box.library()
    await owner.call('SkillDraft', DRAFT)
    for (const step of ['evaluate', 'stage', 'activate'])
      await owner.call(`skill_${step}`, { name })
    await told
    expect(await mcp.text('Skill', { name })).toContain(DRAFT.body)
  })

  test('no tool, and no agent in the terminal, makes a skill live or rolls one back', async () => {
    const box = sandboxWith(mode)
    const owner = await box.library()
    await owner.call('actor_add', { name: 'agent', kind: 'agent', trusted: true })
    for (const [at, steps] of [3, 3, 2].entries()) {
      await owner.call('SkillDraft', { ...DRAFT, body: `Take ${at}.` })
      for (const step of ['evaluate', 'stage', 'activate'].slice(0, steps))
        await owner.call(`skill_${step}`, { name })
    }
    const before = await owner.call('skill_versions')
    const mcp = await box.mcp(['--tools', 'all'])
    await mcp.call('SkillDraft', { ...DRAFT, name: 'waiting' })
    const { digest } = await box.json('skill_review --name waiting')

    const listed = namesOf(await mcp.tools())
    for (const [tool_name, args] of Object.entries({
      skill_promote: { name: 'waiting', digest },
      skill_activate: { name },
      skill_rollback: { name },
    })) {
      expect(listed).not.toContain(tool_name)
      for (const { code } of [
        await mcp.refusal(tool_name, args),
        await mcp.refusal('meta_tool', { action: 'run', tool_name, arguments: args }),
      ])
        expect(code).toMatch(/forbidden|not_found/)
    }
    for (const line of ['promote waiting --yes', `activate ${name}`, `rollback ${name}`])
      expect((await box.json(`skills ${line} --as agent`)).code).toBe('forbidden')

    expect(await owner.call('skill_versions')).toEqual(before)
    expect((await mcp.refusal('Skill', { name: 'waiting' })).code).toBe('not_found')
  })

  test('a read-only server loads skills, and takes no draft', async () => {
    const box = sandboxWith(mode)
    putSkill(join(box.folder, '.agents/skills'), 'release-notes')
    const mcp = await box.mcp(['--read-only'])
    expect(await mcp.text('Skill', { name: 'release-notes' })).toContain('Follow the steps.')
    expect(namesOf(await mcp.tools())).not.toContain('SkillDraft')
    expect((await mcp.refusal('SkillDraft', DRAFT)).code).toBe('forbidden')
    expect(existsSync(join(box.folder, '.pleach'))).toBe(false)
  })
})

test.each([true, false])(
  'a server that watches skills ends with its input (a store exists: %s)',
  async (hasStore) => {
    const box = sandbox()
    if (hasStore) await box.library()
    // The input stays open until the answer is there, so the watch has begun.
    const { code } = await box.shell(
      `(echo '{"jsonrpc":"2.0","id":1,"method":"prompts/list"}'; until [ -s out ]; do sleep 0.1; done) | pleach mcp > out`,
    )
    expect(code).toBe(0)
    expect(JSON.parse(readFileSync(join(box.folder, 'out'), 'utf8')).result.prompts).toEqual([])
  },
)

test('a listing that is under way when the input ends is answered', async () => {
  const box = sandbox()
  await box.library()
  putSkill(join(box.folder, '.pleach/skills'), 'triage')
  const input = '{"jsonrpc":"2.0","id":1,"method":"prompts/list"}\n'
  const { stdout } = await box.run('mcp', { input })
  expect(namesOf(JSON.parse(stdout).result.prompts)).toEqual(['triage'])
})

test('a server does not start when it would serve the quarantine', async () => {
  const { code, stderr } = await sandbox().run('mcp --skills-dir .')
  expect([code, stderr]).toEqual([2, expect.stringContaining('overlaps the quarantine')])
})

test("a connected server finds the project's skills and quarantine", async () => {
  const box = sandbox()
  putSkill(join(box.folder, '.pleach/skills'), 'release-notes')
  putSkill(join(box.folder, 'team'), 'triage')
  await box.run('connect claude --skills-dir team --tools skills')
  const settings = JSON.parse(readFileSync(join(box.folder, '.mcp.json'), 'utf8'))
  const mcp = await box.serve(settings.mcpServers.pleach)

  expect(await offerOf(mcp)).toMatch(/- release-notes: .*\n- triage: /)
  await mcp.call('SkillDraft', DRAFT)
  expect(namesOf((await box.json('skills drafts')).drafts)).toEqual([name])
})
