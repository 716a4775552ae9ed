import { expect, test, vi } from 'vitest'
import { hurryTimers, servedClient } from '../support/client.js'
import { refusalOf } from '../support/workspace.js'

const add = async ({ call }, more = {}) =>
  (await call('creative_create_service', { description: 'Plan', ...more })).id

const logOf = async (workspace, more = {}) =>
  (await workspace.call('event_list', { after: 0, limit: 1000, max_chars: 100_000, ...more }))
    .events

async function take(events, count: number) {
  const taken = []
  while (taken.length < count) taken.push((await events.next()).value)
  return taken
}

const DOWN = () =>
  Promise.reject(new TypeError('fetch failed', { cause: { code: 'ECONNREFUSED' } }))

test('gives the log from the start, under a Creative, and then what happens later', async () => {
  const { workspace, events } = await servedClient()
  const under = await add(workspace)
  await add(workspace)
  const all = await logOf(workspace)
  expect(await take(events({ after: 0 }), all.length)).toEqual(all)

  const following = events({ after: 0, under })
  const past = await logOf(workspace, { under })
  expect(await take(following, past.length)).toEqual(past)
  const next = following.next()
  await add(workspace)
  await add(workspace, { parent_id: under })
  expect((await next).value).toEqual((await logOf(workspace, { under }))[past.length])
})

test('misses and repeats nothing through outages of every kind, and backs off', async () => {
  const pauses = hurryTimers()
  const { workspace, connect, fetch } = await servedClient()
  const start = (await workspace.call('event_list')).next_after
  const outages = [
    ...Array.from({ length: 7 }, () => DOWN),
    () => new Response('<h1>Bad gateway</h1>', { status: 502 }),
    () => new Response('No such site', { status: 404 }),
    async (...sent) => new Response((await (await fetch(...sent)).text()).slice(0, 30)),
  ]
  const steps = [fetch, ...outages, fetch]
  const errors = []
  const client = connect({
    async fetch(...sent) {
      if (steps.length <= outages.length + 1 && steps.length > 0) await add(workspace)
      return (steps.shift() ?? fetch)(...sent)
    },
  })

  const following = client.events({ onRetry: ({ error }) => errors.push(error) })
  const heard = await take(following, 1)
  await add(workspace)
  const log = await logOf(workspace, { after: start })
  expect([...heard, ...(await take(following, log.length - 1))]).toEqual(log)

  expect(errors).toHaveLength(outages.length)
  expect(errors.join()).not.toContain('write')
  expect(pauses[6]).toBeGreaterThan(pauses[0] * 10)
  expect(Math.max(...pauses)).toBeLessThan(7000)
})

test('asks again when a connection goes silent', async () => {
  hurryTimers()
  const { workspace, connect, fetch } = await servedClient()
  function silent(_, { signal }) {
    const [giveUp] = vi.mocked(setTimeout).mock.lastCall
    queueMicrotask(giveUp)
    return new Promise((_resolve, reject) => signal.addEventListener('abort', reject))
  }
  const steps = [silent]
  const errors = []
  const client = connect({ fetch: (...sent) => (steps.shift() ?? fetch)(...sent) })

  const following = client.events({ after: 0, onRetry: ({ error }) => errors.push(error) })
  expect(await take(following, 1)).toEqual((await logOf(workspace)).slice(0, 1))
  expect(errors).toEqual(['http://localhost did not answer in time.'])
})

test('rests between the empty answers of a server that is stopping', async () => {
  const pauses = hurryTimers()
  const stop = new AbortController()
  let count = 0
  function fetch() {
    if (++count === 4) stop.abort()
    return Response.json({ events: [], next_after: 1, has_more: false })
  }
  vi.spyOn(performance, 'now').mockReturnValue(0)
  await (await servedClient()).connect({ fetch }).events({ signal: stop.signal }).next()
  expect(pauses.slice(0, 2)).toEqual([250, 250])
})

test.each([
  ['is down', DOWN, /nothing listens there/],
  ['is another site', () => new Response('<html>'), /not seem to be a pleach server/],
  ['answers all with JSON', () => Response.json({ ok: true }), /not seem to be a pleach server/],
])('throws if the server never answered, and %s', async (_, fetch, message) => {
  hurryTimers()
  const { connect } = await servedClient()
  await expect(connect({ fetch }).events().next()).rejects.toThrow(message)
})

test('throws the refusals that waiting cannot cure', async () => {
  const { workspace, events } = await servedClient()
  const codeOf = async (options) => (await refusalOf(events(options).next())).code
  expect(await codeOf({ after: 9999 })).toBe('conflict')
  expect(await codeOf({ after: -1 })).toBe('invalid')
  expect(await codeOf({ under: 99 })).toBe('not_found')

  const following = events({ after: 0 })
  await take(following, (await logOf(workspace)).length)
  await workspace.call('token_revoke', { id: 1 })
  expect((await refusalOf(following.next())).code).toBe('unauthenticated')
})

/** Resolves once a call has begun to wait. */
const waitBegun = ({ store }) => {
  const watch = vi.spyOn(store, 'watch')
  return vi.waitFor(() => expect(watch).toHaveBeenCalled(), { timeout: 30_000 })
}

test.each([
  ['event_list', (args) => args],
  ['meta_tool', (args) => ({ action: 'run', tool_name: 'event_list', arguments: args })],
])('a wait through %s gives nothing once its token is revoked', async (name, wrap) => {
  const { workspace, call } = await servedClient()
  const waiting = call(name, wrap({ wait: 50 }))
  await waitBegun(workspace)
  await workspace.call('token_revoke', { id: 1 })
  const answer = JSON.stringify(await waiting)
  expect(answer).toContain('"events":[]')
})

test('goes on with a fresh login when the old one ends during a wait', async () => {
  let token = 'old'
  const authenticate = ({ headers }) =>
    headers.get('Authorization') === `Bearer ${token}` ? { workspace, actor: 1 } : undefined
  const { workspace, connect } = await servedClient({ handler: { authenticate } })
  const next = connect({ token: () => token })
    .events()
    .next()
  await waitBegun(workspace)
  token = 'new'
  const id = await add(workspace)
  expect((await next).value.ids).toEqual([id])
})

test('its signal ends it with no error, and ends its request', async () => {
  const { events, sent } = await servedClient()
  expect((await events({ signal: AbortSignal.abort() }).next()).done).toBe(true)
  expect(sent).toEqual([])

  const stop = new AbortController()
  const next = events({ signal: stop.signal }).next()
  await expect.poll(() => sent.length, { timeout: 30_000 }).toBe(2)
  stop.abort()
  expect((await next).done).toBe(true)
  expect(sent[1].signal.aborted).toBe(true)
})
