import { describe, expect, test } from 'vitest'
import { entities, entityVersions } from '../../src/domain/scripts/definitions/entities.js'
import { jsonFile, script, scriptWorkspace, shop } from '../support/scripts.js'
import { expectRefused } from '../support/topic-team.js'

const FILES = [
  script('job', 'return 1'),
  script('other', 'return 2'),
  shop({ url: 'https://shop.example.com' }),
  jsonFile('triggers/heard', { on: 'message', script: 'job' }),
  jsonFile('triggers/sound', { on: 'message', script: 'other' }),
  jsonFile('triggers/yearly', { on: 'cron', schedule: '0 9 1 6 *', script: 'job' }),
]

describe.each([
  ['cannot be read', (tx, id) => entityVersions.update(tx, [{ id, content: '{"on' }])],
  ['is missing', (tx, id) => entityVersions.delete(tx, [{ id }])],
])('when a stored version %s', (what, damage) => {
  const words = new RegExp(`damaged: row \\d+ of entity_versions ${what}`)

  async function damaged(kind, name, change = {}) {
    const { owner } = await scriptWorkspace()
    await owner.call('apply', { files: FILES })
    await owner.store.write(async (tx) => {
      const entity = await entities.first(tx, { index: 'name', equal: [kind, name] })
      await entities.update(tx, [{ ...entity, ...change }])
      await damage(tx, entity.version_id)
    })
    return owner
  }

  test('whatever reads the connection names the row, and applying it again repairs it', async () => {
    const owner = await damaged('connection', 'shop')
    for (const [name, args] of [
      ['describe', {}],
      ['connection_list', {}],
      ['connection_enable', { name: 'shop' }],
      ['credential_set', { connection: 'shop', value: 'secret' }],
    ])
      await expectRefused(owner, () => owner.call(name, args), 'unavailable', words)

    await owner.call('apply', { files: FILES })
    expect((await owner.call('connection_list')).connections).toMatchObject([{ version: 2 }])
  })

  test('describe names the row of a trigger', async () => {
    const owner = await damaged('trigger', 'heard')
    await expectRefused(owner, () => owner.call('describe'), 'unavailable', words)
  })

  test.each([
    ['trigger', 'heard'],
    ['script', 'job'],
  ])('a post gets past the %s, and fires the sound trigger', async (kind, name) => {
    const owner = await damaged(kind, name)
    const { id } = await owner.call('creative_create_service', { description: 'Plan' })
    await owner.call('topic_message_create', { topic_id: id, content: 'Hello' })
    expect((await owner.call('history')).runs.map((run) => run.script)).toContain('other')
  })

  test('a tick gets past a cron trigger that is due', async () => {
    const owner = await damaged('trigger', 'yearly', { due_at: 1 })
    expect(await owner.tick()).toMatchObject({ next_at: expect.any(String) })
    expect((await owner.call('history')).runs).toEqual([])
  })
})
