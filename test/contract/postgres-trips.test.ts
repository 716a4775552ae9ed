import fc from 'fast-check'
import { describe, expect, onTestFinished, test } from 'vitest'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { PostgresStore } from '../../src/adapters/stores/postgres/index.js'
import { countTrips, MOST_TRIPS } from '../support/counted-trips.js'
import { POSTGRES, tempPool, tempPostgresUrl, tempSchema } from '../support/postgres.js'
import { postgresProxy } from '../support/postgres-proxy.js'
import { testWorkspace } from '../support/workspace.js'

const cards = {
  name: 'cards',
  columns: { lane: 'integer', label: 'text', count: 'integer' },
  indexes: { lane: { columns: ['lane', 'label'], unique: false } },
}
const notes = { name: 'notes', columns: { count: 'integer' }, indexes: {} }
const card = (id, count = 0) => ({ id, lane: 0, label: '', count })

async function opened(store) {
  await store.open({ version: 1, tables: [notes, cards] })
  onTestFinished(() => store.close())
  return store
}

async function behindProxy() {
  const proxy = await postgresProxy(tempPostgresUrl())
  onTestFinished(() => proxy.close())
  const store = await opened(new PostgresStore({ url: proxy.url }))
  await store.write((tx) => tx.insert(cards, [card(1), card(2)]))
  proxy.take()
  return { store, proxy }
}

describe.skipIf(!POSTGRES)('round trips', () => {
  test('of the daily calls stay within their limits', async () => {
    const counts = await countTrips(tempPostgresUrl())
    const over = [...counts].filter(([work, count]) => count > MOST_TRIPS[work])
    expect([...counts.keys()].sort()).toEqual(Object.keys(MOST_TRIPS).sort())
    expect(over).toEqual([])
  })

  test('are shared by reads that are asked together, and by what each asks next', async () => {
    const { store, proxy } = await behindProxy()
    await store.read((tx) =>
      Promise.all([1, 2].map((id) => tx.get(cards, [id]).then(() => tx.get(notes, [id])))),
    )
    expect(proxy.take().map((trip) => trip.length)).toEqual([1, 2, 2, 1])
  })

  test('are two for a write that names its first read', async () => {
    const { store, proxy } = await behindProxy()
    const prefetch = [{ table: cards, query: { index: 'id', equal: [[1, 2]] } }]
    await store.write(
      async (tx) => {
        for (let round = 0; round < 3; round++) {
          const [{ count }] = await tx.get(cards, [1])
          await tx.update(cards, [{ id: 1, count: count + 1 }])
        }
        await tx.insertLater(notes, [{ count: 7 }])
      },
      { prefetch },
    )
    expect(proxy.take()).toHaveLength(2)
    expect(await store.read((tx) => tx.get(cards, [1]))).toEqual([card(1, 3)])
  })
})

describe.skipIf(!POSTGRES).each([true, false])("on a host's pool with pipeline %s", (pipeline) => {
  async function onPool() {
    const schema = tempSchema()
    const store = await opened(new PostgresStore({ pool: tempPool({ pipeline }), schema }))
    await store.write((tx) => tx.insert(cards, [card(1)]))
    return { store, schema, all: (table) => store.read((tx) => tx.find(table, { index: 'id' })) }
  }

  test.each([
    ['the commit', async () => undefined],
    ['a read', (tx) => tx.get(notes, [9])],
    ['a read whose error is caught', (tx) => tx.get(notes, [9]).catch(() => undefined)],
    ["a statement of the host's", (tx) => tx.connection().query('SELECT 1')],
  ])('a clash that is sent with %s names its table, and keeps nothing', async (_, next) => {
    const { store, all } = await onPool()
    const write = store.write(async (tx) => {
      await tx.insertLater(notes, [{ id: 1, count: 1 }])
      await tx.insertLater(cards, [card(1)])
      await next(tx)
    })
    await expect(write).rejects.toMatchObject({
      kind: 'duplicate',
      message: 'That already exists in cards.',
    })
    expect(await all(notes)).toEqual([])
  })

  test.each([
    ['lacks a cell', [{ id: 2, lane: 0 }]],
    ['lacks the id that another has', [card(2), { lane: 0, label: '', count: 0 }]],
    ['has a cell of the wrong type', [card(2, 'many')]],
  ])('a row that %s is refused at once, and keeps nothing', async (_, rows) => {
    const { store, all } = await onPool()
    let isPast = false
    const write = store.write(async (tx) => {
      await tx.insertLater(notes, [{ id: 1, count: 1 }])
      await tx.insertLater(cards, rows)
      isPast = true
    })
    await expect(write).rejects.toThrow()
    expect([isPast, await all(notes)]).toEqual([false, []])
  })

  test('a conflict in a write that is sent with the commit runs the body again', async () => {
    const { store, all } = await onPool()
    const seen = []
    await store.write(async (tx) => {
      const [{ count }] = await tx.get(cards, [1])
      if (seen.push(count) === 1) await store.write((other) => other.update(cards, [card(1, 10)]))
      await tx.update(cards, [card(1, count + 1)])
    })
    expect(seen).toEqual([0, 10])
    expect(await all(cards)).toEqual([card(1, 11)])
  })

  test("a lock that is not had in time is unavailable, also before a host's statement", async () => {
    const schema = tempSchema()
    const pool = tempPool({ pipeline, lock_timeout: 1 })
    await opened(new PostgresStore({ pool: tempPool(), schema }))
    const store = await opened(new PostgresStore({ pool, schema }))
    const rival = await pool.connect()
    await rival.query(`BEGIN; LOCK TABLE ${schema}._pleach IN SHARE MODE`)
    const write = store.write((tx) => tx.connection().query('SELECT 1'))
    await expect(write.finally(() => rival.release(true))).rejects.toMatchObject({
      kind: 'unavailable',
    })
  })

  test("the host's statements see the writes before them, and are seen by later reads", async () => {
    const { store, schema } = await onPool()
    await store.write(async (tx) => {
      await tx.get(cards, [1])
      await tx.update(cards, [card(1, 5)])
      const client = tx.connection()
      for (const count of [10, 20]) {
        await client.query(`UPDATE ${schema}.cards SET count = count * 2`)
        expect(await tx.get(cards, [1])).toEqual([card(1, count)])
      }
    })
  })
})

describe.skipIf(!POSTGRES)('a store of the first release that wraps this one', () => {
  const METHODS = ['get', 'find', 'total', 'search', 'reserveIds', 'insert', 'update', 'delete']
  const renamed = (table) => ({ ...table, name: `our_${table.name}` })

  test.each([
    ['a copy', (tx, own) => ({ ...tx, ...own })],
    ['a proxy', (tx, own) => new Proxy(tx, { get: (_, name) => own[name] ?? tx[name] })],
    [
      'a proxy that passes on any name',
      (tx, own) =>
        new Proxy(tx, {
          get:
            (_, name) =>
            (...args) =>
              (own[name] ?? tx[name])(...args),
        }),
    ],
  ])('is not passed by when its writer is %s', async (_, wrap) => {
    const inner = new PostgresStore({ url: tempPostgresUrl() })
    const wrapped = (body) => (tx) => {
      const own = METHODS.map((name) => [
        name,
        (table, ...rest) => tx[name](renamed(table), ...rest),
      ])
      return body(wrap(tx, Object.fromEntries(own)))
    }
    const store = {
      open: ({ version, tables }) => inner.open({ version, tables: tables.map(renamed) }),
      read: (body) => inner.read(wrapped(body)),
      write: (body) => inner.write(wrapped(body)),
      watch: (tables, listener) => inner.watch(tables, listener),
      close: () => inner.close(),
    }

    const workspace = await testWorkspace({ store })
    const { id } = await workspace.call('creative_create_service', { description: 'Rake' })
    await workspace.call('message_post', { topic_id: id, content: 'Soon' })
    expect(await workspace.call('creative_ready', { claim: true })).toMatchObject({
      claimed: { id },
    })
    expect(await workspace.call('doctor', {})).toMatchObject({ problems: [] })
  })
})

describe.skipIf(!POSTGRES)('what a transaction remembers', () => {
  const id = fc.integer({ min: 1, max: 6 })
  const lane = fc.nat(1)
  const label = fc.constantFrom('a', '\uffff', '😀')
  const some = (key) => fc.oneof(key, fc.array(key, { maxLength: 3 }))
  const optional = (fields) => fc.record(fields, { requiredKeys: [] })
  const bound = (key) =>
    fc.oneof(
      fc.constant({}),
      fc.dictionary(fc.constantFrom('gt', 'gte', 'lt', 'lte'), fc.tuple(key), { maxKeys: 1 }),
    )
  const range = (index, equal, next) =>
    fc
      .tuple(fc.tuple(...equal), bound(next))
      .map(([keys, bounds]) => ({ index, equal: keys, ...bounds }))
  const query = fc
    .tuple(
      fc.oneof(
        range('id', [], id),
        range('lane', [], lane),
        range('lane', [some(lane)], label),
        range('lane', [some(lane), some(label)], id),
      ),
      optional({ limit: fc.integer({ min: 1, max: 3 }), descending: fc.boolean() }),
    )
    .map(([where, how]) => ({ ...where, ...how }))
  const cells = { lane, label, count: fc.nat(9) }
  const change = fc.oneof(
    fc.record({ id, count: cells.count }),
    fc.record({ id, ...cells }, { requiredKeys: ['id'] }),
  )
  const step = fc.oneof(
    { weight: 12, arbitrary: fc.tuple(fc.constantFrom('find', 'find', 'prefetch'), query) },
    { weight: 3, arbitrary: fc.tuple(fc.constant('get'), fc.array(id, { maxLength: 3 })) },
    { weight: 4, arbitrary: fc.tuple(fc.constant('add'), fc.record({ id, ...cells })) },
    { weight: 3, arbitrary: fc.tuple(fc.constant('update'), fc.tuple(change)) },
    { weight: 1, arbitrary: fc.tuple(fc.constant('delete'), fc.tuple(id)) },
  )

  async function play(tx, steps) {
    const answers = []
    for (const [method, argument] of steps) {
      if (method !== 'add') answers.push(await tx[method]?.(cards, argument))
      else if ((await tx.get(cards, [argument.id])).length === 0)
        await (tx.insertLater ?? tx.insert)(cards, [argument])
    }
    return answers
  }

  test('gives the answers of a store that remembers nothing', async () => {
    const postgres = await opened(new PostgresStore({ url: tempPostgresUrl() }))
    const memory = await opened(new MemoryStore())
    const steps = fc.array(step, { minLength: 40, maxLength: 60 })

    await fc.assert(
      fc.asyncProperty(steps, async (all) => {
        const [found, expected] = await Promise.all(
          [postgres, memory].map((store) => store.write((tx) => play(tx, all))),
        )
        expect(found).toEqual(expected)
      }),
      { seed: 1, numRuns: 100, endOnFailure: true },
    )
  })
})
