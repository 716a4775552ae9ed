import { once } from 'node:events'
import { createServer } from 'node:http'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import * as z from 'zod'
import { MOST_BYTES } from '../../src/adapters/frontends/kit/wire/bodies.js'
import { defineCommand } from '../../src/composition/index.js'
import { LIMITS } from '../../src/domain/core/index.js'
import { createClient, PleachError } from '../../src/entry-points/client.js'
import { hurryTimers, servedClient } from '../support/client.js'
import { tokenFor } from '../support/server.js'
import { dump, refusalOf } from '../support/workspace.js'

const ADD = ['creative_create_service', { description: 'Plan' }]

const countOf = async (workspace) =>
  (await dump(workspace.store)).creatives.filter(({ title }) => title === 'Plan').length

/** A plain server on a free port, in pleach's place. */
async function otherServer(answer) {
  const server = createServer(answer).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections())
  onTestFinished(close)
  return { url: `http://127.0.0.1:${server.address().port}`, close }
}

test('answers are those of the library, as JSON or Markdown', async () => {
  const { workspace, call } = await servedClient()
  const { id } = await call(...ADD)
  await call('topic_message_create', { topic_id: id, content: 'Grüße 🌿' })

  for (const format of ['json', 'markdown']) {
    const args = { topic_ids: [id], format }
    expect(await call('topic_messages', args)).toEqual(await workspace.call('topic_messages', args))
  }
})

test("a host's own command is called like any other", async () => {
  const double = defineCommand({
    name: 'double',
    description: 'Double a number.',
    input: { n: z.int() },
    kind: 'read',
    run: async ({ n }) => ({ twice: n * 2 }),
  })
  const { call } = await servedClient({ workspace: { commands: [double] } })
  expect(await call('double', { n: 21 })).toEqual({ twice: 42 })
})

test.each([
  ['creative_detail', { id: 99 }, {}],
  ['creative_create_service', { descripton: 'Plan' }, {}],
  ['creative_create_service', { description: 'Plan' }, { readOnly: true }],
  ['creative_batch_service', { operations: [{ action: 'update', id: 99, progress: 1 }] }, {}],
  ['token_list', {}, { asTool: true }],
  ['craete', {}, {}],
])('%s with %j and %j is refused as the library refuses it', async (...asked) => {
  const { workspace, call } = await servedClient()
  const [remote, local] = [
    await refusalOf(call(...asked)),
    await refusalOf(workspace.call(...asked)),
  ]
  expect(remote).toBeInstanceOf(PleachError)
  expect(JSON.stringify(remote)).toBe(JSON.stringify(local))
})

test('bytes are sent as base64, from a Buffer too', async () => {
  const { call } = await servedClient()
  const { id } = await call(...ADD)
  const svg = Buffer.from(`<svg>${'é'.repeat(9000)}</svg>`)
  const images = [svg, new Uint8Array(svg)].map((data) => ({ filename: 'a.svg', data }))
  await call('message_post', { topic_id: id, images })

  const urls = (await call('topic_messages', { topic_ids: id })).match(/http:\S+\/assets\/\S+/g)
  expect(urls).toHaveLength(2)
  for (const url of urls)
    expect((await call('image_read', { url })).data).toBe(svg.toString('base64'))
})

test('a read token reads, although each call has a key, and nothing is stored', async () => {
  const { workspace, connect } = await servedClient()
  const { call } = connect({ token: await tokenFor(workspace, 1, 'read') })
  const before = await dump(workspace.store)

  await call('creative_ready')
  await call('meta_tool', { action: 'run', tool_name: 'creative_ready' })
  expect((await refusalOf(call(...ADD))).code).toBe('forbidden')
  expect(await dump(workspace.store)).toEqual(before)
})

describe('the options', () => {
  test('token and headers may be functions, which are asked before each request', async () => {
    const { sent, connect, token } = await servedClient()
    let count = 0
    const headers = async () => new Headers({ 'X-Session': String(++count) })
    const { call } = connect({ token: async () => `${token}\n`, headers, credentials: 'include' })
    await call('whoami')
    await call('whoami')
    expect(sent.map((request) => request.headers.get('X-Session'))).toEqual(['1', '2'])
    expect(sent[0].credentials).toBe('include')
  })

  test.each([
    ['http://localhost/api/', 'http://localhost/api/api/whoami'],
    [new URL('http://localhost/api?team=north#top'), 'http://localhost/api/api/whoami?team=north'],
  ])('the url %s is where the handler is mounted', async (url, asked) => {
    const { sent, connect } = await servedClient({ handler: { basePath: '/api' } })
    await connect({ url }).call('whoami')
    expect(sent[0].url).toBe(asked)
  })

  test.each([
    undefined,
    '',
    '/pleach',
    'localhost:4646',
    'ftp://localhost',
    'http://a:b@localhost',
  ])('the url %j is refused at once', (url) =>
    expect(() => createClient({ url })).toThrow(/The url option is like/),
  )

  test('a misspelt option is refused at once', () =>
    expect(() => createClient({ url: 'http://localhost', tokn: 'x' })).toThrow(/no option "tokn"/))

  test('what cannot be sent is refused before any request, and shows no secret', async () => {
    const { sent, call, connect } = await servedClient()
    const refusals = await Promise.all(
      [
        connect({ token: '' }).call('whoami'),
        connect({ token: 'Bearer hush' }).call('whoami'),
        connect({ headers: { 'X-Session': 'hush\nhush' } }).call('whoami'),
        call('../setup'),
        call('creative_detail', { id: 1n }),
        call('creative_create_service', { description: 'a'.repeat(MOST_BYTES) }),
      ].map(refusalOf),
    )
    expect(refusals.map(({ code }) => code).join(' ')).toBe(
      'unauthenticated unauthenticated invalid not_found invalid too_large',
    )
    expect(JSON.stringify(refusals)).not.toContain('hush')
    expect(sent).toEqual([])
    expect(MOST_BYTES).toBe(LIMITS.request.max)
  })
})

describe('a write whose answer is lost', () => {
  /** The server does each call, and the first answers never arrive. */
  async function losing(count: number) {
    hurryTimers()
    const server = await servedClient()
    const fetch = async (url, init) => {
      const response = await server.fetch(url, init)
      return count-- > 0 ? Promise.reject(new TypeError('fetch failed')) : response
    }
    return { ...server, call: server.connect({ fetch }).call, fetch }
  }

  test.each([ADD, ['meta_tool', { action: 'run', tool_name: ADD[0], arguments: ADD[1] }]])(
    'is sent again with its key, and %s is done once',
    async (...asked) => {
      const { workspace, call, sent } = await losing(2)
      expect(await call(...asked)).toMatchObject({ id: 3 })
      expect(await countOf(workspace)).toBe(1)

      expect(await call(...asked)).toMatchObject({ id: 4 })
      const keys = sent.map(({ headers }) => headers.get('Idempotency-Key'))
      expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 0, 3])
    },
  )

  test('three times gives the key, with which it is safe to send later', async () => {
    const { workspace, call } = await losing(3)
    const { code, error, details } = await refusalOf(call(...ADD))
    expect([code, details.reason]).toEqual(['unavailable', 'lost'])
    expect(error).toContain(`once: ${JSON.stringify(details.once)}`)

    expect(await call(...ADD, { once: details.once })).toMatchObject({ id: 3 })
    expect(await countOf(workspace)).toBe(1)
  })

  test("keeps the caller's own key, in any script", async () => {
    const { workspace, call } = await losing(1)
    for (const key of ['注文 1', '注文 1', '注文 2']) await call(...ADD, { once: key })
    expect(await countOf(workspace)).toBe(2)
  })

  test('waits for one approval, not two', async () => {
    const { workspace, connect, fetch } = await losing(1)
    const { id } = await workspace.call(...ADD)
    await workspace.call('actor_add', { name: 'bot', kind: 'agent' })
    const bot = connect({ fetch, token: await tokenFor(workspace, 'bot') })

    const operations = [{ action: 'delete', id }]
    const refusal = await refusalOf(bot.call('creative_batch_service', { operations }))
    expect(refusal).toMatchObject({ code: 'approval_required', approval_id: 1 })
    expect((await dump(workspace.store)).approvals).toHaveLength(1)
  })
})

describe('with no answer from pleach, the error names the cause', () => {
  const html =
    (status, headers = {}) =>
    (_, response) =>
      response.writeHead(status, { 'Content-Type': 'text/html', ...headers }).end('<h1>Oops</h1>')
  const hangUp = (request) => request.socket.destroy()
  const cutShort = (request, response) =>
    response.writeHead(200, { 'Content-Length': 99 }).write('{"id"', () => hangUp(request))

  test.each([
    ["a proxy's 502", html(502), 'unavailable', /A proxy .* status 502.* may have happened/, 3],
    ['a hang-up', hangUp, 'unavailable', /connection .* broke.* may have happened/, 3],
    ['half an answer', cutShort, 'unavailable', /connection .* broke.* may have happened/, 3],
    [
      'another site',
      html(200),
      'unavailable',
      /not seem to be a pleach server. Check the URL.$/,
      1,
    ],
    ['a wrong path', html(404), 'unavailable', /status 404.* Check the URL.$/, 1],
    ['a redirect', html(307, { Location: '/moved' }), 'unavailable', /a redirect/, 1],
    ["a gateway's login", html(401), 'unauthenticated', /A proxy .* status 401/, 1],
    ["a proxy's limit", html(413), 'too_large', /let the proxy pass/, 1],
  ])('%s', async (_, answer, code, message, requests) => {
    hurryTimers()
    const heard = vi.fn<() => void>(answer)
    const { url } = await otherServer(heard)
    const refusal = await refusalOf(createClient({ url }).call(...ADD))

    expect(refusal).toMatchObject({
      name: 'PleachError',
      code,
      error: expect.stringMatching(message),
    })
    expect(refusal.error).toContain(url)
    expect(heard).toHaveBeenCalledTimes(requests)
  })

  test('a server that is down', async () => {
    hurryTimers()
    const { url, close } = await otherServer(html(200))
    await close()
    const { error, details } = await refusalOf(createClient({ url }).call(...ADD))
    expect(error).toMatch(/cannot be reached: nothing listens there.*is running.$/)
    expect(details).toEqual({ reason: 'unreachable' })
  })

  test('a server that goes down during the call may have done it', async () => {
    hurryTimers()
    const { url, close } = await otherServer(() => void close())
    const { error, details } = await refusalOf(createClient({ url }).call(...ADD))
    expect(error).toMatch(/nothing listens there.* may have happened/)
    expect(details).toEqual({ reason: 'lost', once: expect.any(String) })
  })

  test('a signal, after which nothing is sent again', async () => {
    const stop = new AbortController()
    const heard = vi.fn<() => void>(() => stop.abort())
    const { url } = await otherServer(heard)
    const refusal = await refusalOf(createClient({ url }).call(...ADD, { signal: stop.signal }))
    expect(refusal).toMatchObject({ details: { reason: 'aborted' }, cause: stop.signal.reason })
    expect(heard).toHaveBeenCalledTimes(1)
  })
})
