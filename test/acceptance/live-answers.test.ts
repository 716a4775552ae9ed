import { getEventListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { EventSourceParserStream } from 'eventsource-parser/stream'
import { expect, onTestFinished, test } from 'vitest'
import { listen } from '../../src/adapters/frontends/http/listen.js'
import { createHttpHandler } from '../../src/entry-points/http.js'
import { defineCommand } from '../../src/composition/index.js'
import { fingerprint } from '../../src/domain/core/text/checksum.js'
import { clientOf, tokenFor } from '../support/server.js'
import { addTask, rootTexts, sandbox } from '../support/program.js'
import { testWorkspace } from '../support/workspace.js'

const TOP = { command: 'creative_children' }

/** A server on a free port, and a person who watches it. */
async function served(workspace) {
  await workspace.call('actor_add', { name: 'ana', kind: 'person' })
  const token = await tokenFor(workspace, 'ana')
  const closing = new AbortController()
  const handler = createHttpHandler({ workspace, closing: closing.signal })
  const server = await listen(handler, '127.0.0.1', 0)
  onTestFinished(() => {
    closing.abort()
    return server.close()
  })

  async function watch(...calls) {
    const { body } = await fetch(`${server.url}/events`, {
      method: 'POST',
      headers: { Authorization: `Bearer ${token}` },
      body: JSON.stringify({ calls }),
    })
    const events = body
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream())
    const reader = events.getReader()
    return {
      leave: () => reader.cancel(),
      /** The next event; nothing once the stream has ended. */
      async next() {
        const { value } = await reader.read()
        return value && JSON.parse(value.data)
      },
    }
  }
  return { ...clientOf(server.url), token, closing, watch }
}

test("a changed answer is sent, also after another process's write", async () => {
  const box = sandbox()
  const workspace = await box.library()
  const stream = await (await served(workspace)).watch(TOP)
  expect(await stream.next()).toMatchObject({ index: 0, status: 200, body: '{"creatives":[]}' })
  await addTask(workspace, 'Here')
  expect((await stream.next()).body).toContain('Here')
  await box.run('add Elsewhere')
  expect((await stream.next()).body).toContain('Elsewhere')
})

test('what the viewer may not read causes no event, and losing access causes a refusal', async () => {
  const workspace = await testWorkspace()
  const server = await served(workspace)
  await workspace.call('actor_add', { name: 'bo', kind: 'person' })
  const [open, hidden] = [await addTask(workspace, 'Open'), await addTask(workspace, 'Hidden')]
  const hide = (id) => workspace.call('creative_share', { id, actor: 'ana', level: 'no_access' })
  await hide(hidden)
  const calls = [
    { command: 'creative_detail', arguments: { id: open } },
    { command: 'creative_detail', arguments: { id: hidden } },
    { command: 'creative_lane', arguments: { state: 'ready' } },
    { command: 'creative_blockings' },
    { command: 'topic_messages', arguments: { topic_ids: open } },
    { command: 'topic_list', arguments: { creative_id: open } },
    { command: 'topic_recent' },
    { command: 'topic_stretch', arguments: { topic_id: open } },
    { command: 'topic_unread', arguments: { topic_id: open } },
    TOP,
    { command: 'actor_list' },
  ]
  const stream = await server.watch(...calls)
  for (const index of calls.keys())
    expect(await stream.next()).toMatchObject({ index, status: index === 1 ? 404 : 200 })

  await addTask(workspace, 'Below', { parent_id: hidden, blocked_by: [open] })
  await workspace.call('message_post', { topic_id: hidden, content: 'Unseen' })
  await workspace.call('message_post', { topic_id: open, content: 'Psst', to: 'bo' })
  // The last call's answer changes last, so any other event would come before its own.
  await workspace.call('actor_add', { name: 'cy', kind: 'person', access: 'no_access' })
  expect(await stream.next()).toMatchObject({ index: calls.length - 1 })
  await hide(open)
  // The change may fall in the middle of a round, whose later calls then show it first.
  let event = await stream.next()
  while (event.index !== 0) event = await stream.next()
  expect(event.status).toBe(404)
})

test('an answer that the client has is not sent again', async () => {
  const workspace = await testWorkspace()
  const server = await served(workspace)
  await addTask(workspace)
  const seen = fingerprint(JSON.stringify((await server.api(TOP.command, server.token)).body))
  const stream = await server.watch({ ...TOP, seen }, { ...TOP, seen: 'older' })
  expect(await stream.next()).toMatchObject({ index: 1 })
})

test('nothing that writes can be watched, and a call that would wait does not', async () => {
  const adding = (name, kind) =>
    defineCommand({ name, description: 'Adds.', input: {}, ...kind, run: (_, by) => addTask(by) })
  const commands = [
    adding('host_write', { kind: 'write' }),
    adding('host_outside', { kind: 'outside', readOnly: false }),
    adding('host_mislabelled', { kind: 'outside', readOnly: true }),
  ]
  const workspace = await testWorkspace({ commands })
  const server = await served(workspace)
  const id = await addTask(workspace, 'Only')
  const ask = (calls, token = server.token) => server.post('/events', token, { calls })

  const writers =
    'creative_create_service creative_ready run meta_tool probe host_write host_outside'
  for (const command of writers.split(' '))
    expect((await ask([{ command }])).body.error).toContain(`${command} does more than read`)
  expect((await ask(Array(101).fill(TOP))).status).toBe(400)
  expect((await ask([TOP], '')).status).toBe(401)

  const stream = await server.watch(
    { command: 'host_mislabelled' },
    { command: 'change_wait' },
    { command: 'topic_wait', arguments: { topic_id: id, wait: 300 } },
  )
  for (const status of [403, 403, 200]) expect(await stream.next()).toMatchObject({ status })
  expect(await rootTexts(workspace)).toEqual(['Only'])
})

test.each(['a revoked token', 'the client', 'a closing server'])(
  'a stream that %s ends leaves nothing behind',
  async (cause) => {
    const held = new Set()
    const clock = {
      now: Date.now,
      async sleep(milliseconds, signal) {
        const timer = sleep(milliseconds, undefined, { signal }).catch(() => {})
        held.add(timer)
        await timer
        held.delete(timer)
      },
    }
    const workspace = await testWorkspace({ clock })
    const watchStore = workspace.store.watch.bind(workspace.store)
    workspace.store.watch = (...args) => {
      const stop = watchStore(...args)
      held.add(stop)
      return () => {
        held.delete(stop)
        stop()
      }
    }
    const { watch, closing } = await served(workspace)
    const stream = await watch(TOP)
    await stream.next()
    await expect.poll(() => held.size).toBe(2)

    if (cause === 'a revoked token') await workspace.call('token_revoke', { id: 1 })
    else if (cause === 'the client') await stream.leave()
    else closing.abort()
    expect(await stream.next()).toBeUndefined()
    const left = () => held.size + getEventListeners(closing.signal, 'abort').length
    await expect.poll(left, { timeout: 60_000, interval: 10 }).toBe(0)
  },
)
