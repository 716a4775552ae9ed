import { setMaxListeners } from 'node:events'
import { setImmediate } from 'node:timers/promises'
import { EventSourceParserStream } from 'eventsource-parser/stream'
import { expect, onTestFinished, test } from 'vitest'
import { createHttpHandler } from '../../src/entry-points/http.js'
import { meter } from '../support/meter.js'
import { tokenFor } from '../support/server.js'
import { testWorkspace } from '../support/workspace.js'

const TOP = { command: 'creative_children' }
const ME = { command: 'whoami' }

/** A clock on which no wait runs out, so that only a write makes a stream look again. */
const clock = {
  now: Date.now,
  sleep: (_, signal) => new Promise((resolve) => signal?.addEventListener('abort', resolve)),
}

async function team() {
  const workspace = await testWorkspace({ clock })
  for (const name of ['ana', 'bo']) await workspace.call('actor_add', { name, kind: 'person' })
  const { id } = await workspace.call('creative_create_service', { description: 'First' })
  const rename = (description) => workspace.call('creative_update_service', { id, description })
  return { workspace, id, rename }
}

/** Opens streams, each of which has had its first answers. */
function watcherOf(options) {
  const closing = new AbortController()
  setMaxListeners(0, closing.signal)
  onTestFinished(() => closing.abort())
  const handler = createHttpHandler({ ...options, closing: closing.signal })

  return async (token, calls = [TOP], headers = {}) => {
    const { body } = await handler(
      new Request('http://localhost/events', {
        method: 'POST',
        headers: { Authorization: `Bearer ${token}`, ...headers },
        body: JSON.stringify({ calls }),
      }),
    )
    const reader = body
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream())
      .getReader()
    const next = async () => JSON.parse((await reader.read()).value?.data ?? 'null')
    for (let left = calls.length; left > 0; left--) await next()
    return { next, leave: () => reader.cancel() }
  }
}

const nextOf = (streams) => Promise.all(streams.map((stream) => stream.next()))
const holding = (text) => ({ body: expect.stringContaining(text) })

test('20 streams of one viewer ask no more of the store than one', async () => {
  const usedBy = async (count) => {
    const { workspace, rename } = await team()
    const [watch, token] = [watcherOf({ workspace }), await tokenFor(workspace, 'ana')]
    const streams = []
    while (streams.length < count) streams.push(await watch(token))

    const used = meter(workspace.store)
    for (const name of ['Second', 'Third']) {
      await rename(name)
      expect(await nextOf(streams)).toMatchObject(streams.map(() => holding(name)))
    }
    return { ...used }
  }
  expect(await usedBy(20)).toEqual(await usedBy(1))
})

test('a shared answer has its own index in each stream, and outlives the stream that asked first', async () => {
  const { workspace, rename } = await team()
  const [watch, token] = [watcherOf({ workspace }), await tokenFor(workspace, 'ana')]
  const streams = [await watch(token), await watch(token, [ME, TOP])]

  await rename('Second')
  expect(await nextOf(streams)).toMatchObject([{ index: 0 }, { index: 1 }])
  await streams[0].leave()
  await rename('Third')
  expect(await streams[1].next()).toMatchObject({ index: 1, ...holding('Third') })
})

test('a stream that its client leaves ends at once, though another of the viewer waits on', async () => {
  const { workspace, rename } = await team()
  const handler = createHttpHandler({ workspace })
  const headers = { Authorization: `Bearer ${await tokenFor(workspace, 'ana')}` }
  const open = async () => {
    const init = { method: 'POST', headers, body: JSON.stringify({ calls: [TOP] }) }
    const reader = (await handler(new Request('http://localhost/events', init))).body.getReader()
    await reader.read()
    await reader.read()
    return reader
  }
  const [leaving, staying] = [await open(), await open()]
  await rename('Second')
  await Promise.all([leaving.read(), staying.read()])

  void leaving.read()
  await setImmediate()
  await leaving.cancel()

  await rename('Third')
  expect(new TextDecoder().decode((await staying.read()).value)).toContain('Third')
  await staying.cancel()
})

test('a revoked token ends its own streams, and a revoked share changes those of its actor', async () => {
  const { workspace, id, rename } = await team()
  const watch = watcherOf({ workspace })
  const calls = [{ command: 'creative_detail', arguments: { id } }]
  const streams = []
  for (const actor of ['ana', 'ana', 'bo']) {
    const token = await tokenFor(workspace, actor)
    streams.push(await watch(token, calls), await watch(token, calls))
  }

  await workspace.transaction(async (tx) => {
    await tx.call('token_revoke', { id: 2 })
    await tx.call('creative_share', { id, actor: 'bo', level: 'no_access' })
    await tx.call('creative_update_service', { id, description: 'Second' })
  })
  const [seen, refused] = [holding('Second'), { status: 404 }]
  expect(await nextOf(streams)).toMatchObject([seen, seen, null, null, refused, refused])
  await rename('Third')
  expect(await streams[0].next()).toMatchObject(holding('Third'))
})

test("streams of one actor share nothing across a call's terms", async () => {
  const { workspace, id, rename } = await team()
  const [watch, token] = [watcherOf({ workspace }), await tokenFor(workspace, 'ana')]
  const calls = [
    { command: 'creative_retrieval_service', arguments: { id, level: 1, format: 'json' } },
  ]
  const streams = [
    await watch(token, calls),
    await watch(token, calls, { 'Pleach-Max-Chars': '2000' }),
  ]

  await rename(`Long\n\n${'word '.repeat(2000)}`)
  const [whole, cut] = await nextOf(streams)
  expect(cut.body.length).toBeLessThan(whole.body.length)
})

test("a host's login is asked about each stream, and each gets the answers of who it is now", async () => {
  const [one, other] = [await team(), await team()]
  await one.workspace.call('creative_share', { id: one.id, actor: 'bo', level: 'no_access' })
  await other.rename('Elsewhere')
  const ana = { workspace: one.workspace, actor: 'ana' }
  const logins = { a: ana, b: ana, c: ana, d: ana }
  const watch = watcherOf({ authenticate: ({ headers }) => logins[headers.get('Session')] })
  const streams = []
  for (const Session of Object.keys(logins)) streams.push(await watch('same', [TOP], { Session }))

  Object.assign(logins, {
    b: { ...ana, actor: 'bo' },
    c: { ...ana, workspace: other.workspace },
    d: undefined,
  })
  await one.rename('Second')
  expect(await nextOf(streams)).toMatchObject([
    holding('Second'),
    { body: '{"creatives":[]}' },
    holding('Elsewhere'),
    null,
  ])
})
