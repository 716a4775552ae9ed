import { test } from 'vitest'
import { backupOf } from '../support/full-workspace.js'
import { expectRefused, topicTeam } from '../support/topic-team.js'
import { testWorkspace } from '../support/workspace.js'

test.each([
  ['cut off in a line', (text) => text.slice(0, 900), /cut off/],
  ['cut off after a line', (text) => text.replace(/.*\n$/, ''), /cut off/],
  ['with a changed word', (text) => text.replace('Plan', 'Plot'), /checksum/],
  ['with a line lost', (text) => text.replace(/\n.*/, ''), /checksum/],
  ['with a line twice', (text) => text.replace(/\n.*/, '$&$&'), /twice/],
  ['with a garbled line', (text) => text.replace('{"table"', '{table'), /line 2 cannot/],
  ['with a wrong type', (text) => text.replace('"id":1', '"id":"1"'), /line 2 is not a row/],
  ['joined to another', (text) => text + text, /after its end/],
  ['of a newer release', (text) => text.replace(/\d+/, '99'), /Upgrade/],
  ['whose header was edited', (text) => text.replace(/"steps":\[.*?]/, '"steps":[]'), /checksum/],
  ['that is empty', () => '', /not a pleach backup/],
  ['of another program', () => '{"id":"a"}\n', /not a pleach backup/],
])('a backup %s is refused and changes nothing', async (_, spoil, words) => {
  const text = spoil(await backupOf((await topicTeam()).owner))
  const target = await testWorkspace()
  await expectRefused(target, () => target.restore(() => [text]), 'invalid', words)
})

test('a restore into a used store is refused', async () => {
  const target = await testWorkspace()
  const text = await backupOf(target)
  await target.call('creative_create_service', { description: 'Mine' })
  await expectRefused(target, () => target.restore(() => [text]), 'conflict', /in use/)
})

test('upkeep is for operators, and is never a tool', async () => {
  const { owner, editor, bot } = await topicTeam()
  for (const other of [editor, bot]) {
    for (const call of [
      () => backupOf(other),
      () => other.restore(() => []),
      () => other.call('doctor'),
      () => other.call('doctor', { fix: true }),
      () => other.call('purge', { trash: true }),
    ])
      await expectRefused(owner, call, 'forbidden')
  }
  for (const tool_name of ['doctor', 'purge']) {
    const run = { action: 'run', tool_name, arguments: {} }
    await expectRefused(owner, () => owner.call('meta_tool', run), 'forbidden', /not a tool/)
  }
})
