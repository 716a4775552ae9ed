import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { missingRecords } from '../../scripts/fixtures-kinds.js'
import { seed } from '../../scripts/fixtures-seed.js'
import { newStage } from '../../scripts/fixtures-stage.js'
import { openWorkspace } from '../../src/composition/index.js'
import { backupOf } from '../support/full-workspace.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { topicTeam } from '../support/topic-team.js'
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
  expect(missingRecords(await dump(owner.store))).toEqual([])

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
