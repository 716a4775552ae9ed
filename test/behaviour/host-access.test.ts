import { expect, test } from 'vitest'
import * as z from 'zod'
import { defineCommand, defineModule, requireAccess } from '../../src/composition/index.js'
import { refusalOf, testWorkspace } from '../support/workspace.js'

const check = defineCommand({
  name: 'check',
  description: 'Check access.',
  input: { to: z.record(z.string(), z.int()), level: z.string() },
  kind: 'read',
  run: ({ to, level }, scope) => requireAccess(scope, to, level),
})

async function withGuest() {
  const owner = await testWorkspace({
    modules: [defineModule({ name: 'gate', commands: [check] })],
  })
  await owner.call('actor_add', { name: 'gil', kind: 'person', access: 'no_access' })
  const shared = (await owner.call('creative_create_service', { description: 'Shared' })).id
  const hidden = (await owner.call('creative_create_service', { description: 'Hidden' })).id
  await owner.call('creative_share', { id: shared, actor: 'gil', level: 'read' })
  return { owner, guest: owner.as('gil'), shared, hidden }
}

test.each(['creative_id', 'topic_id'])(
  "a guest's %s is checked, in a tool call too",
  async (key) => {
    const { guest, shared, hidden } = await withGuest()
    const call = (id, level) => guest.call('check', { to: { [key]: id }, level }, { asTool: true })

    expect(await call(shared, 'read')).toBe(shared)
    expect((await refusalOf(call(shared, 'write'))).code).toBe('forbidden')
    expect((await refusalOf(call(hidden, 'read'))).code).toBe('not_found')
    expect((await refusalOf(call(999, 'read'))).code).toBe('not_found')
  },
)

test('a misspelt level lets nobody in', async () => {
  const { guest, shared } = await withGuest()
  const { cause } = await refusalOf(
    guest.call('check', { to: { creative_id: shared }, level: 'wirte' }),
  )
  expect(cause.message).toMatch(/one of the levels/)
})
