import { getEventListeners } from 'node:events'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { StoreError } from '../../src/composition/index.js'
import { createHttpHandler } from '../../src/entry-points/http.js'
import { tokenFor } from '../support/server.js'
import { fakeClock, testWorkspace } from '../support/workspace.js'

const AS_EVENT_SOURCE = { Accept: 'text/event-stream' }

/** Each block of a stream, as its fields. A comment is the field with no name. */
async function* blocksOf({ body }: Response) {
  for await (const bytes of body) {
    for (const block of new TextDecoder().decode(bytes).split('\n\n').slice(0, -1)) {
      const fields = block.split('\n').map((line) => line.split(/: (.*)/, 2))
      const { data, ...rest } = Object.fromEntries(fields)
      yield data ? { ...rest, data: JSON.parse(data) } : rest
    }
  }
}

async function served(optionsOf = (_workspace) => ({}), workspaceOptions = {}) {
  const workspace = await testWorkspace(workspaceOptions)
  await workspace.call('actor_add', { name: 'ana', kind: 'person' })
  const closing = new AbortController()
  onTestFinished(() => closing.abort())
  const handler = createHttpHandler({ workspace, closing: closing.signal, ...optionsOf(workspace) })
  const token = await tokenFor(workspace, 'ana', 'read')

  const get = (query = '', headers = {}, method = 'GET') =>
    handler(
      new Request(`http://localhost/events${query}`, {
        method,
        headers: { Authorization: `Bearer ${token}`, ...headers },
      }),
    )
  async function open(query?: string, headers?: object) {
    const blocks = blocksOf(await get(query, headers))
    /** The blocks up to the first that is wanted, or to the end. */
    return async function until(isWanted = (_block) => false) {
      const taken = []
      for (let next = await blocks.next(); !next.done; next = await blocks.next()) {
        taken.push(next.value)
        if (isWanted(next.value)) break
      }
      return taken
    }
  }
  const add = async (more = {}) =>
    (await workspace.call('creative_create_service', { description: 'Plan', ...more })).id
  const end = async () => (await workspace.call('event_list')).next_after
  return { workspace, closing, get, open, add, end }
}

const creates = (id) => (block) =>
  block.data?.type === 'creative.created' && block.data.ids[0] === id
const hasId = (seq) => (block) => block.id === String(seq)
const eventsIn = (blocks) => blocks.filter(({ data }) => data).map(({ data }) => data)

test('streams what event_list gives over many pages, each event with its seq as id', async () => {
  const { workspace, open, add, end } = await served()
  for (let count = 0; count < 120; count++) await add()
  const blocks = await (await open('?after=0'))(hasId(await end()))

  const asked = { after: 0, limit: 1000, max_chars: 100_000 }
  const { events } = await workspace.as('ana').call('event_list', asked)
  expect(events.length).toBeGreaterThan(100)
  expect(blocks.filter(({ data }) => data)).toEqual(
    events.map((data) => ({ id: String(data.seq), data })),
  )
})

test('with no after it starts now, and says where that is', async () => {
  const { open, add, end } = await served()
  await add()
  const until = await open()
  expect(await until(({ id }) => id)).toEqual([{ '': 'open' }, { id: String(await end()) }])

  const [blocks, id] = await Promise.all([until(({ data }) => data), add()])
  expect(eventsIn(blocks)).toMatchObject([{ ids: [id], actor: 'owner' }])
})

test('Last-Event-ID wins over after', async () => {
  const { open, add, end } = await served()
  await add()
  const seen = await end()
  const id = await add()
  const until = await open('?after=0', { 'Last-Event-ID': String(seen) })
  expect(eventsIn(await until(creates(id)))[0].seq).toBe(seen + 1)
})

test('under keeps to a subtree, and the id moves past the rest', async () => {
  const { open, add, end } = await served()
  const top = await add()
  const after = await end()
  const [inside, outside] = [await add({ parent_id: top }), await add()]

  const blocks = await (await open(`?after=${after}&under=${top}`))(hasId(await end()))
  expect(blocks.some(creates(inside))).toBe(true)
  expect(blocks.some(creates(outside))).toBe(false)
})

test('a guest who may see nothing gets ids and heartbeats, and no event', async () => {
  const { workspace, open, add, end } = await served(undefined, { clock: fakeClock() })
  await workspace.call('actor_add', { name: 'guest', kind: 'person', access: 'no_access' })
  const until = await open('', { Authorization: `Bearer ${await tokenFor(workspace, 'guest')}` })
  await add()

  expect(eventsIn(await until(hasId(await end())))).toEqual([])
  expect(await until(() => true)).toEqual([{ '': 'still here' }])
})

test('nothing is read ahead of a client that does not read', async () => {
  let reads = 0
  const around = (call, next) => {
    if (call.command === 'event_list') reads++
    return next()
  }
  const { open, add } = await served(undefined, { around, clock: fakeClock() })
  await (
    await open()
  )(({ id }) => id)
  for (let count = 0; count < 20; count++) await add()
  expect(reads).toBe(1)
})

test.each([
  ['?after=soon', {}, 400],
  ['?afer=1', {}, 400],
  ['?after=-1', {}, 400],
  ['', { 'Last-Event-ID': '1.5' }, 400],
  ['?under=', {}, 400],
  ['?under=99', {}, 404],
  ['?after=9999', {}, 409],
  ['', { Authorization: '' }, 401],
])('%j with %j is refused with %i', async (query, headers, status) => {
  expect((await (await served()).get(query, headers)).status).toBe(status)
})

test('opening counts against the rate, and another method is refused', async () => {
  const { get } = await served(() => ({ requestsPerSecond: 1 }))
  expect((await get('', {}, 'PUT')).headers.get('Allow')).toBe('GET, POST')
  const responses = await Promise.all(Array.from({ length: 9 }, () => get()))
  expect(responses.map(({ status }) => status)).toContain(429)
})

describe('the stream ends', () => {
  const ownLogin = (workspace) => ({ authenticate: () => ({ workspace, actor: 'ana' }) })

  test.each([
    ['its token is revoked', undefined, ['token_revoke', { id: 1 }]],
    ['its actor is deactivated', undefined, ['actor_deactivate', { actor: 'ana' }]],
    [
      "the actor of a host's login is deactivated",
      ownLogin,
      ['actor_deactivate', { actor: 'ana' }],
    ],
  ])('when %s, with the reason and no later event', async (_, optionsOf, call) => {
    const { workspace, open, get, add } = await served(optionsOf)
    const until = await open()
    await until(({ id }) => id)

    const rest = until()
    await workspace.call(...call)
    await add()
    expect(await rest).toMatchObject([{ event: 'refusal', data: { code: 'unauthenticated' } }])
    expect((await get('', AS_EVENT_SOURCE)).status).toBe(401)
  })

  test('when the login becomes that of another', async () => {
    let actor = 'owner'
    const { open, add } = await served((workspace) => ({
      authenticate: () => ({ workspace, actor }),
    }))
    const until = await open()
    actor = 'ana'
    await add()
    expect(eventsIn(await until())).toEqual([])
  })

  test('when the server stops, and leaves no listener behind', async () => {
    const { closing, open, get } = await served()
    const { body } = await get()
    const reader = body.getReader()
    await reader.read()
    await Promise.all([reader.read(), reader.cancel()])
    await get('', {}, 'HEAD')
    expect(getEventListeners(closing.signal, 'abort')).toEqual([])

    const until = await open()
    await until(({ id }) => id)
    const rest = until()
    closing.abort()
    expect(await rest).toEqual([])
  })
})

describe('an EventSource', () => {
  async function expectToldAndStopped(get, last) {
    expect(last).toMatchObject({ event: 'refusal', data: { code: 'conflict' } })
    expect((await get('', { ...AS_EVENT_SOURCE, 'Last-Event-ID': last.id })).status).toBe(409)
  }

  test('that comes back too late is told so, and refused when it tries again', async () => {
    const { open, get } = await served()
    const blocks = await (await open('', { ...AS_EVENT_SOURCE, 'Last-Event-ID': '9999' }))()
    expect(blocks).toHaveLength(1)
    await expectToldAndStopped(get, blocks[0])
  })

  test('whose events are pruned while it is slow is told so too', async () => {
    const clock = fakeClock()
    const { workspace, open, get, add } = await served(undefined, { clock })
    const until = await open('', AS_EVENT_SOURCE)
    await until(({ id }) => id)
    await add()
    await add()
    await workspace.call('event_list')

    clock.advance(400 * 86_400_000)
    await add()
    await workspace.tick()
    const last = (await until(({ data }) => data)).at(-1)
    expect(last.data.details.reason).toBe('pruned')
    await expectToldAndStopped(get, last)
  })

  test('keeps its place while the store is out of reach', async () => {
    const ownLogin = (workspace) => ({ authenticate: () => ({ workspace, actor: 1 }) })
    const { workspace, open } = await served(ownLogin)
    vi.spyOn(workspace.store, 'read').mockRejectedValue(new StoreError('unavailable', 'Down.'))
    expect(await (await open('?after=1', AS_EVENT_SOURCE))()).toEqual([
      { event: 'refusal', data: expect.objectContaining({ code: 'unavailable' }) },
    ])
  })
})

test('OpenAPI names the stream, and the fields that an event has', async () => {
  const { workspace, get } = await served()
  const { paths, components } = await (await get('/../api/openapi.json')).json()
  expect(paths['/events'].get.responses[200].content).toHaveProperty('text/event-stream')

  const [event] = (await workspace.call('event_list', { after: 0 })).events
  expect(Object.keys(components.schemas.Event.properties)).toEqual(Object.keys(event))
})
