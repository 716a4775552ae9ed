import { readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { servedStore } from '../support/running-server.js'
import { tokenFor } from '../support/server.js'
import { PLAN, team } from '../support/synced-clones.js'

const SLOW = { timeout: 180_000 }
const NOTES = '# Notes\n\n- [ ] Ask for a raise\n'

test(
  'a file that someone else tied on the server is left alone until it is named',
  SLOW,
  async () => {
    const { owner, start } = await servedStore()
    const { env } = await start()
    for (const name of ['ann', 'ben'])
      await owner.call('actor_add', { name, kind: 'person', access: 'write' })
    const ann = team().clone('ann', { ...env, PLEACH_TOKEN: await tokenFor(owner, 'ann') })
    await ann.ok('sync tasks.md')
    ann.write(NOTES, 'TODO.md')
    await owner.as('ben').call('creative_sync', { file: 'TODO.md', markdown: '- [ ] Buy milk\n' })

    expect(await ann.ok('sync')).toContain('Skipped TODO.md: someone else tied it')
    expect(ann.read('TODO.md')).toBe(NOTES)
    expect((await ann.lines()).join()).not.toContain('raise')

    await ann.ok('sync TODO.md')
    expect(await ann.ok('sync')).not.toContain('Skipped')
  },
)

test('a list of tied files that is a link is not written through', SLOW, async () => {
  const { root, clone } = team({ 'tasks.md': PLAN })
  const ann = clone('ann')
  const outside = join(root, 'settings')
  writeFileSync(outside, 'colour\n')
  symlinkSync(outside, join(ann.folder, '.pleach-sync'))

  expect((await ann.run('sync tasks.md')).stderr).toContain('.pleach-sync is a link')
  expect(readFileSync(outside, 'utf8')).toBe('colour\n')
})

test("an agent's new file is written by the step that follows the approval", SLOW, async () => {
  const { owner, start } = await servedStore()
  const { env } = await start()
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  const { id } = await owner.call('creative_create_service', { description: 'Paint the door' })
  const bot = team().clone('bot', { ...env, PLEACH_TOKEN: await tokenFor(owner, 'bot') })

  const { stderr } = await bot.run(`sync plan.md --id ${id}`)
  await owner.call('approval_approve', { id: Number(/approval (\d+)/.exec(stderr)[1]) })
  await bot.ok(/up to date: pleach (.*)/.exec(stderr)[1])
  expect(bot.read('plan.md')).toContain('Paint the door')
})
