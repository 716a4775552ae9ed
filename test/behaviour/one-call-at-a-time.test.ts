import { setImmediate } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { defineCommand } from '../../src/composition/index.js'
import { actors } from '../../src/domain/access/index.js'
import { testWorkspace } from '../support/workspace.js'

const METHODS = ['get', 'find', 'total', 'search', 'reserveIds', 'insert', 'update', 'delete']

/** Like a store of the first release on a driver that refuses a second request, even a rollback. */
function singleFileStore() {
  const inner = new MemoryStore()
  const seen = { overlaps: 0, failing: '' }
  const guarded = (body) => async (tx) => {
    let isBusy = false
    const calls = METHODS.filter((name) => tx[name]).map((name) => [
      name,
      async (table, ...rest) => {
        if (isBusy) seen.overlaps++
        isBusy = true
        await setImmediate()
        isBusy = false
        if (table.name === seen.failing) throw new Error('Broken')
        return tx[name](table, ...rest)
      },
    ])
    try {
      return await body(Object.freeze(Object.fromEntries(calls)))
    } finally {
      if (isBusy) seen.overlaps++
    }
  }
  const store = {
    open: (schema) => inner.open({ ...schema }),
    read: (body) => inner.read(guarded(body)),
    write: (body) => inner.write(guarded(body)),
    watch: (tables, listener) => inner.watch(tables, listener),
    close: () => inner.close(),
  }
  return { store, seen }
}

test('a store of the first release gets one call at a time, also when one fails', async () => {
  const { store, seen } = singleFileStore()
  const w = await testWorkspace({ store, onFault: () => undefined })
  await w.call('actor_add', { name: 'bot', kind: 'agent' })
  const { id } = await w.call('creative_create_service', { description: 'Rake' })
  await w.call('message_post', { topic_id: id, content: '@bot Please' })

  const bot = w.as('bot')
  expect(await bot.call('brief')).toContain('Rake')
  expect(await bot.call('task_next')).toMatchObject({ topic_id: id })
  expect(await bot.call('creative_ready', { claim: true })).toMatchObject({ claimed: { id } })

  seen.failing = 'claimants'
  await expect(bot.call('brief')).rejects.toMatchObject({ code: 'internal' })
  expect(seen.overlaps).toBe(0)
})

test("a host's command can still copy the reader of such a store", async () => {
  const counting = defineCommand({
    name: 'counting',
    description: 'Count the actors.',
    input: {},
    kind: 'read',
    run: (_, { tx }) => actors.count({ ...tx }, { index: 'id' }),
  })
  const w = await testWorkspace({ store: singleFileStore().store, commands: [counting] })
  expect(await w.call('counting')).toBe(1)
})
