import { expect, test } from 'vitest'
import { createHttpHandler } from '../../src/entry-points/http.js'
import { refusalOf, testWorkspace } from '../support/workspace.js'

async function team() {
  const owner = await testWorkspace()
  const add = (name, args = {}) => owner.call('actor_add', { name, kind: 'person', ...args })
  const ana = await add('ana', { external_id: 1, display_name: 'Ana Silva' })
  const ben = await add('ben', { external_id: 'ana', display_name: 'Ana Silva' })
  return { owner, add, ana, ben }
}

const nameOf = async (view) => (await view.call('whoami')).actor.name

test('an external id is never taken for an id or a name, nor the other way round', async () => {
  const { owner } = await team()
  expect(await nameOf(owner.as({ external_id: 1 }))).toBe('ana')
  expect(await nameOf(owner.as({ external_id: 'ana' }))).toBe('ben')
  expect([await nameOf(owner.as(1)), await nameOf(owner.as('ana'))]).toEqual(['owner', 'ana'])

  for (const external_id of ['ben', 'ANA', '', undefined, null, {}])
    expect((await refusalOf(nameOf(owner.as({ external_id })))).code).toBe('unauthenticated')
  expect((await refusalOf(nameOf(owner.as('Ana Silva')))).code).toBe('unauthenticated')
})

test('it is unique, stays with a deactivated actor, and can be cleared', async () => {
  const { owner, add, ana } = await team()
  await owner.call('actor_deactivate', { actor: 'ana' })
  expect((await refusalOf(add('cy', { external_id: '1' }))).message).toMatch(/^A deactivated actor/)
  expect((await refusalOf(nameOf(owner.as({ external_id: 1 })))).message).toMatch(/deactivated/)
  expect((await owner.call('actor_find', { external_id: 1 })).actor.id).toBe(ana.id)

  await owner.call('actor_update', { actor: 'ana', external_id: '', display_name: '' })
  expect(await owner.call('actor_find', { external_id: 1 })).toEqual({ actor: null })
  expect((await add('cy', { external_id: '1' })).external_id).toBe('1')
})

test('only operators set either, and only they and the actor see an external id', async () => {
  const { owner } = await team()
  const ana = owner.as('ana')
  const listed = async (view) =>
    (await view.call('actor_list')).actors.map((one) => [one.display_name, one.external_id])

  expect((await listed(owner)).map(([, key]) => key)).toEqual([undefined, '1', 'ana'])
  expect((await listed(ana)).slice(1)).toEqual([
    ['Ana Silva', '1'],
    ['Ana Silva', undefined],
  ])
  expect((await refusalOf(ana.call('actor_find', { external_id: 1 }))).code).toBe('forbidden')
  const rename = ana.call('actor_update', { actor: 'ana', display_name: 'owner' })
  expect((await refusalOf(rename)).code).toBe('forbidden')
})

test('what agents read has the unique name alone', async () => {
  const { owner, add } = await team()
  await add('bot', { kind: 'agent', display_name: 'Ana Silva' })
  const [ben, bot] = [owner.as('ben'), owner.as('bot')]
  const { id } = await ben.call('creative_create_service', { description: 'Task' })
  await ben.call('message_post', { topic_id: id, content: '@bot do it' })
  await refusalOf(bot.call('creative_batch_service', { operations: [{ action: 'delete', id }] }))

  const read = JSON.stringify([
    await bot.call('task_next'),
    await bot.call('topic_messages', { topic_ids: [id] }),
    await bot.call('creative_history', { id }),
    await ben.call('approval_list'),
  ])
  expect(read).toContain('"ben"')
  expect(read).not.toContain('Silva')
})

test('a display name cannot break its line or turn text round', async () => {
  const { add } = await team()
  for (const display_name of ['a\nb', 'a\u202eb'])
    expect((await refusalOf(add('cy', { display_name }))).message).toMatch(/^display_name must/)
})

test('authenticate may give an external id, and each has its own rate limit', async () => {
  const { owner } = await team()
  const logged = []
  const handler = createHttpHandler({
    authenticate: (request) => ({
      workspace: owner,
      actor: { external_id: request.headers.get('X-User') },
    }),
    log: (entry) => logged.push(entry.actor),
    requestsPerSecond: 0.5,
  })
  const ask = (user) =>
    handler(
      new Request('http://localhost/api/whoami', {
        method: 'POST',
        headers: { 'X-User': user, 'Content-Type': 'application/json' },
        body: '{}',
      }),
    )

  expect((await (await ask('1')).json()).actor.name).toBe('ana')
  expect((await (await ask('ana')).json()).actor.name).toBe('ben')
  expect((await ask('nobody')).status).toBe(401)
  expect(logged[0]).toBe('external_id:1')
})

test.each([undefined, null])('as(%s) acts as nobody, whoever has that name', async (missing) => {
  const owner = await testWorkspace()
  await owner.call('actor_add', { name: String(missing), kind: 'person' })
  expect(await refusalOf(owner.as(missing).call('whoami'))).toMatchObject({
    code: 'unauthenticated',
    message: expect.stringContaining('No actor was given'),
  })
})
