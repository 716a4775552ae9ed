import { describe, expect, onTestFinished, test } from 'vitest'
import { PostgresStore } from '../../src/adapters/stores/postgres/index.js'
import { openWorkspace } from '../../src/composition/index.js'
import { POSTGRES, tempPool, tempSchema } from '../support/postgres.js'

const RACERS = 6

async function racers() {
  const schema = tempSchema()
  const all = []
  for (let at = 0; at < RACERS; at++) {
    const store = new PostgresStore({ pool: tempPool({ max: 2 }), schema })
    const workspace = await openWorkspace({ store })
    onTestFinished(() => workspace.close())
    all.push(workspace)
  }
  return all
}

describe.skipIf(!POSTGRES)('on Postgres, with writers at once', () => {
  test('an external id gets one holder, and upserts of it lose no field', async () => {
    const all = await racers()
    const outcomes = (call) =>
      Promise.all(
        all.map((one, at) =>
          call(one, at).then(
            () => 'ok',
            (error) => error.code,
          ),
        ),
      )
    const oneWinner = [...Array(RACERS - 1).fill('conflict'), 'ok']

    const created = await outcomes((one) =>
      one.call('creative_create_service', { description: 'Task', external_id: 'A' }),
    )
    expect(created.sort((a, b) => String(a).localeCompare(String(b)))).toEqual(oneWinner)
    const added = await outcomes((one, at) =>
      one.call('actor_add', { name: `p${at}`, kind: 'person', external_id: 'A' }),
    )
    expect(added.sort((a, b) => String(a).localeCompare(String(b)))).toEqual(oneWinner)

    const external_id = '鍵'.repeat(255)
    const upserts = await Promise.all(
      all.map((one, at) =>
        one.call('creative_upsert', { external_id, description: 'Task', fields: { [at]: '\0' } }),
      ),
    )
    expect(upserts.filter((answer) => answer.created)).toHaveLength(1)

    const [first] = all
    const { creative } = await first.call('creative_find', { external_id })
    expect(Object.values(creative.fields)).toEqual(Array(RACERS).fill('\0'))

    const { actor } = await first.call('actor_find', { external_id: 'A' })
    await first
      .as({ external_id: 'A' })
      .call('creative_upsert', { external_id, description: 'Hers' })
    await first.call('actor_deactivate', { actor: actor.id })
    await first.call('actor_erase', { actor: actor.id, writings: true })
    expect((await first.call('creative_find', { external_id })).creative.title).toBe('Task')
    expect((await first.call('doctor')).problems).toEqual([])
  })
})
