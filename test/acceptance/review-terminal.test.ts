import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { lines } from '../support/creative-calls.js'
import { sandbox } from '../support/program.js'
import { candidateText, DRAFT } from '../support/skill-drafts.js'
import { refusalOf } from '../support/workspace.js'

test('an approval prints every page of its effect, and a diff', async () => {
  const box = sandbox()
  const owner = await box.library()
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  const steps = lines(20, (at) => `Step ${at}`)
  const { id } = await owner.call('creative_create_service', {
    description: `${steps}\nTo staging`,
  })
  const operations = [
    ...Array.from({ length: 250 }, (_, at) => ({
      action: 'create',
      description: `T${at}\nBody ${at}`,
    })),
    { action: 'update', id, description: `${steps}\nTo production` },
  ]
  await refusalOf(owner.as('bot').call('creative_batch_service', { operations }))

  expect((await box.run('approvals')).stdout).toContain('more: pleach approvals 1')
  const { stdout } = await box.run('approvals 1')
  expect(stdout).toContain('+ Body 249')
  expect(stdout).toMatch(/@ 17 unchanged lines[^]*- To staging\n {2}\+ To production/)
})

test("a client's question holds the whole effect, or says that it does not", async () => {
  const person = vi.fn<(question) => unknown>(() => ({ action: 'cancel' }))
  const mcp = await sandbox().mcp([], { person })
  for (const body of ['Wipe the disk.', 'Long. '.repeat(1000)])
    await mcp.refusal('creative_import_service', {
      markdown: `- [x] Task\n\n  ${body}`,
      parent_id: 0,
    })

  const [short, long] = person.mock.calls.map(([{ message }]) => message)
  expect(short).toMatch(/progress: done[^]*\+ Wipe the disk/)
  expect(long).toMatch(/not the whole effect.*pleach approvals 2/)
})

test('promoting a stored draft shows the skill that has its name, and --yes does not force it', async () => {
  const box = sandbox()
  const folder = join(box.folder, '.claude/skills/deploy')
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'SKILL.md'), candidateText('Mine.', ''))
  await box.run(['skills', 'draft', DRAFT.name, DRAFT.description, 'Theirs.', '--drafts=store'])

  const refused = await box.run('skills promote deploy --yes')
  expect(refused.stdout).toMatch(/- Mine\.\n\+ Theirs\./)
  expect(refused.stderr).toMatch(/will still be served.*--force/)
  expect((await box.run('skills promote deploy 1 --yes --force')).stdout).toMatch(
    /v1: active[^]*Agents are served .*\.claude/,
  )
})
