import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { seed } from '../../scripts/fixtures-seed.js'
import { newStage } from '../../scripts/fixtures-stage.js'
import { openWorkspace } from '../../src/composition/index.js'
import { backupOf } from '../support/full-workspace.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { expectRefused, topicTeam } from '../support/topic-team.js'
import { dump, tempFolder, testWorkspace } from '../support/workspace.js'

const STORES = {
  SQLite: () => join(tempFolder(), 'store.db'),
  ...(POSTGRES && { Postgres: tempPostgresUrl }),
  folder: () => `dir:${tempFolder()}`,
}

async function restored(text, store) {
  const workspace = await openWorkspace({ store })
  onTestFinished(() => workspace.close())
  await workspace.restore(() => [text])
  return workspace
}

test('every kind of record goes through every store, and the backups are the same bytes', async () => {
  const stage = newStage()
  const owner = await testWorkspace({ ...stage.ports, secretKey: 'for the test' })
  onTestFinished(() => stage.release())
  await seed(owner, stage)
  const tables = Object.entries(await dump(owner.store))
  expect(tables.filter(([, rows]) => rows.length === 0)).toEqual([])

  const first = await backupOf(owner)
  const found = await owner.call('search', { query: 'größe' })
  expect(found.results).not.toEqual([])
  for (const place of [...Object.values(STORES), STORES.SQLite]) {
    const copy = await restored(first, place())
    expect(await backupOf(copy)).toBe(first)
    expect((await copy.call('doctor')).problems).toEqual([])
    expect(await copy.call('search', { query: 'größe' })).toEqual(found)
  }
})

test.each(Object.keys(STORES))('ids go on rising in %s, also past what was read', async (kind) => {
  const { owner, editor, topic, post } = await topicTeam()
  const [, gone] = [await post('Kept'), await post('Gone')]
  await editor.call('topic_mark_read', { topic_id: topic })
  await owner.call('message_delete', { id: gone })

  const copy = await restored(await backupOf(owner), STORES[kind]())
  const message = await copy.call('message_post', { topic_id: topic, content: 'New' })
  const creative = await copy.call('creative_create_service', { description: 'New' })
  expect(message.id).toBeGreaterThan(gone)
  expect(creative.id).toBeGreaterThan(topic)
})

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
