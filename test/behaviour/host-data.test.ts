import { describe, expect, test } from 'vitest'
import { creatives } from '../../src/domain/tree/index.js'
import { externalIds } from '../../src/domain/tree/external-ids.js'
import { dump, refusalOf, testWorkspace } from '../support/workspace.js'

const CREATE = 'creative_create_service'
const UPDATE = 'creative_update_service'
const BATCH = 'creative_batch_service'

async function team() {
  const owner = await testWorkspace()
  await owner.call('actor_add', { name: 'guest', kind: 'person', access: 'no_access' })
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  return {
    owner,
    guest: owner.as('guest'),
    bot: owner.as('bot'),
    add: (args = {}) => owner.call(CREATE, { description: 'Task', ...args }),
    find: async (external_id) => (await owner.call('creative_find', { external_id })).creative,
    remove: (id, subtree = false) =>
      owner.call(BATCH, { operations: [{ action: 'delete', id, subtree }] }),
  }
}

const nested = (levels) => (levels === 0 ? 1 : { a: nested(levels - 1) })

describe('fields', () => {
  test('every read gives them with the external id, and neither when unset', async () => {
    const { owner, add } = await team()
    const data = { external_id: 'T-1', fields: { size: 3, by: { team: 'ui' }, seen: [1, null] } }
    const { id, ...made } = await add(data)
    const plain = await add()

    const reads = async (one) => [
      await owner.call('creative_detail', { id: one }),
      (await owner.call('creative_retrieval_service', { id: one, format: 'json' })).creatives[0],
      (await owner.call('creative_list')).creatives.find((row) => row.id === one),
    ]
    for (const answer of [made, ...(await reads(id))]) expect(answer).toMatchObject(data)
    for (const answer of [plain, ...(await reads(plain.id))]) {
      expect(answer).not.toHaveProperty('fields')
      expect(answer).not.toHaveProperty('external_id')
    }
    expect(await owner.call('creative_retrieval_service', { id })).toContain(
      '  external_id: "T-1"\n  fields: {"size":3,',
    )
  })

  test('an update merges by key, null removes one, and the history can undo it', async () => {
    const { owner, add } = await team()
    const first = { a: 1, b: { x: 1 }, c: 'stays' }
    const { id } = await add({ fields: { ...first, gone: null, absent: undefined } })

    const updated = await owner.call(UPDATE, { id, fields: { a: null, b: { y: 2 }, d: false } })
    expect(updated.fields).toEqual({ b: { y: 2 }, c: 'stays', d: false })

    const { from, to } = (await owner.call('creative_history', { id })).history[0].changes.fields
    expect(to).toEqual({ a: null, b: { y: 2 }, d: false })
    expect((await owner.call(UPDATE, { id, fields: from })).fields).toEqual(first)
  })

  test('the same values in another order make no version', async () => {
    const { owner, add } = await team()
    const { id } = await add({ fields: { a: { x: 1, y: 2 }, b: 0 } })
    const again = await owner.call(UPDATE, { id, fields: '{"b":-0,"a":{"y":2,"x":1},"c":null}' })
    expect(again.version).toBe(1)
  })

  test('keys that objects inherit are keys like any other', async () => {
    const { owner, add } = await team()
    const { id } = await add({ fields: { odd: 'nul \0 and half \ud800' } })
    const { fields } = await owner.call(UPDATE, { id, fields: { constructor: 1, toString: 'x' } })
    expect(Object.values(fields)).toEqual(['nul \0 and half \ud800', 1, 'x'])

    const { changes } = (await owner.call('creative_history', { id })).history[0]
    expect(Object.values(changes.fields.from)).toEqual([null, null])
  })

  const circle = {}
  circle.self = circle
  test.each([
    ['a list', [1], 'invalid', /fields must be a JSON object/],
    ['broken JSON', '{size: 3}', 'invalid', /fields must be a JSON object/],
    ['__proto__', '{"a":{"__proto__":{"x":1}}}', 'invalid', /"__proto__"/],
    ['NaN', { a: [NaN] }, 'invalid', /NaN at "a\.0"/],
    ['a bigint', { a: 1n }, 'invalid', /a bigint at "a"/],
    ['a rounded number', '{"a":12345678901234567890}', 'invalid', /very large number/],
    ['a Date', { due: new Date(0) }, 'invalid', /a Date at "due".*as text/],
    ['a Map', { a: new Map() }, 'invalid', /instance of a class/],
    ['a hole', { a: [undefined] }, 'invalid', /undefined at "a\.0"/],
    ['a circle', circle, 'too_large', /8 levels/],
    ['nine levels', nested(9), 'too_large', /8 levels/],
    ['one character too many', { a: 'x'.repeat(9993) }, 'too_large', /10,001.*10,000 characters/],
  ])('%s is refused by name', async (_, fields, code, message) => {
    const { owner, add } = await team()
    const before = await dump(owner.store)
    expect(await refusalOf(add({ fields }))).toMatchObject({
      code,
      message: expect.stringMatching(message),
    })
    expect(await dump(owner.store)).toEqual(before)
  })

  test('the limits can be reached, hold for the merged whole, and break no budget', async () => {
    const { owner, add } = await team()
    await add({ fields: nested(8) })
    const { id } = await add({ fields: { a: 'x'.repeat(9992) } })
    expect((await refusalOf(owner.call(UPDATE, { id, fields: { b: 1 } }))).code).toBe('too_large')
    await owner.call(UPDATE, { id, fields: { a: null, b: 'y'.repeat(9992) } })

    for (const [name, args] of [
      ['creative_retrieval_service', { id, format: 'json' }],
      ['creative_retrieval_service', { id }],
      ['creative_list', {}],
      ['creative_history', { id }],
    ]) {
      const refusal = await refusalOf(owner.call(name, { ...args, max_chars: 2000 }))
      const max_chars = refusal.details.min_chars
      const answer = JSON.stringify(await owner.call(name, { ...args, max_chars }))
      expect(answer).toContain('y'.repeat(9992))
      expect(answer.length).toBeLessThanOrEqual(max_chars)
    }
  })

  test("a link has none of its own, and an update through it sets its origin's", async () => {
    const { owner, add, find } = await team()
    const { id } = await add()
    const refusal = await refusalOf(add({ origin_id: id, external_id: 'L' }))
    expect(refusal.message).toContain('A link has no state of its own')

    const link = await owner.call(CREATE, { origin_id: id })
    await owner.call(UPDATE, { id: link.id, external_id: 'L', fields: { a: 1 } })
    expect(await find('L')).toMatchObject({ id, fields: { a: 1 } })
  })

  test("an agent's batch shows them to its approver, and a later edit makes it stale", async () => {
    const { owner, bot, add } = await team()
    const { id } = await add({ fields: { size: 1 } })
    const operations = [{ action: 'update', id, external_id: 'B', fields: { size: 2 } }]
    const { approval_id } = (await refusalOf(bot.call(BATCH, { operations }))).details

    expect(
      JSON.stringify((await dump(owner.store)).approvals.map(({ preview }) => JSON.parse(preview))),
    ).toContain('merge {\\"size\\":2} into its fields')
    expect((await owner.call('approval_effect', { id: approval_id })).changes[0].fields).toEqual([
      { name: 'external id', before: 'none', after: '"B"' },
      { name: 'fields', before: '{"size":1}', after: '{"size":2}' },
    ])

    await owner.call(UPDATE, { id, fields: { size: 5 } })
    expect((await owner.call('approval_effect', { id: approval_id })).outdated).toBe(true)
  })
})

describe('external ids', () => {
  test('one is exact text, and a whole number stands for its digits', async () => {
    const { add, find } = await team()
    const keys = ['abc', 'ABC', 'abc ', 'ábc', '007', '7', 'x'.repeat(255)]
    for (const external_id of keys) await add({ external_id, description: `Of ${external_id}.` })

    for (const key of keys) expect((await find(key)).external_id).toBe(key)
    expect((await find(7)).title).toBe('Of 7.')
    expect(await find('Abc')).toBeNull()
    for (const bad of ['', 'a\nb', 1.5, 2 ** 60, true, 'x'.repeat(256)])
      expect((await refusalOf(find(bad))).message).toMatch(/^external_id /)
  })

  test('a second holder is refused, until the first lets go', async () => {
    const { owner, add, find } = await team()
    const [a, b] = [await add({ external_id: 'K' }), await add()]
    const twice = ['N', 'N'].map((key) => ({
      action: 'create',
      description: 'x',
      external_id: key,
    }))

    for (const call of [
      add({ external_id: 'K' }),
      owner.call(UPDATE, { id: b.id, external_id: 'K' }),
    ].map(refusalOf))
      expect(await call).toMatchObject({ code: 'conflict', details: { creative_id: a.id } })
    expect((await refusalOf(owner.call(BATCH, { operations: twice }))).code).toBe('conflict')

    const { results } = await owner.call(BATCH, {
      operations: [
        { action: 'update', id: a.id, external_id: '' },
        { action: 'update', id: b.id, external_id: 'K' },
      ],
    })
    expect(results.map((one) => one.external_id)).toEqual([undefined, 'K'])
    expect((await find('K')).id).toBe(b.id)
  })

  test('the trash frees it, and an undelete takes it back unless it was taken', async () => {
    const { owner, add, find, remove } = await team()
    const top = await add({ external_id: 'top', fields: { a: 1 } })
    const child = await add({ external_id: 'child', parent_id: top.id })
    await remove(top.id, true)
    expect(await find('top')).toBeNull()

    const next = await owner.call('creative_upsert', { external_id: 'child', description: 'New' })
    const { warnings } = await owner.call('creative_undelete', { id: top.id })
    expect(warnings).toEqual([expect.stringContaining(`${child.id} came back without`)])
    expect(await find('top')).toMatchObject({ id: top.id, fields: { a: 1 } })
    expect((await find('child')).id).toBe(next.id)
    expect((await owner.call('doctor')).problems).toEqual([])
  })

  test('a purge leaves nothing of either', async () => {
    const { owner, add, remove } = await team()
    const { id } = await add({ external_id: 'zebra-1', fields: { a: 'zebra-2' }, once: 'k' })
    await owner.call(UPDATE, { id, external_id: 'zebra-3', fields: { a: 'zebra-4' } })
    await owner.call('creative_upsert', { external_id: 'zebra-3', priority: 1 }, { once: 'u' })
    await remove(id)
    await owner.call('purge', { trash: true })
    expect(JSON.stringify(await dump(owner.store))).not.toContain('zebra')
  })

  test('doctor repairs the index, and a backup keeps it', async () => {
    const { owner, add, find } = await team()
    const [a, b] = [await add({ external_id: 'A' }), await add({ external_id: 'B' })]
    await owner.store.write(async (tx) => {
      await externalIds.delete(tx, [a])
      await externalIds.update(tx, [{ id: b.id, key: 'A' }])
    })
    await owner.call('doctor', { fix: true })
    expect([(await find('A')).id, (await find('B')).id]).toEqual([a.id, b.id])

    const lines = []
    await owner.backup(() => async (text) => void lines.push(text))
    const copy = await testWorkspace()
    await copy.restore(() => lines)
    expect((await copy.call('creative_find', { external_id: 'B' })).creative.id).toBe(b.id)

    await owner.store.write((tx) => creatives.update(tx, [{ id: b.id, external_id: 'A' }]))
    expect(JSON.stringify(await owner.call('doctor').catch((error) => error.toJSON()))).toContain(
      'same external id',
    )
  })

  test('one who may not read the holder learns only that it is taken', async () => {
    const { owner, add } = await team()
    await owner.call('actor_add', { name: 'mo', kind: 'person' })
    const member = owner.as('mo')
    const secret = await add({ external_id: 'S' })
    await owner.call('creative_share', { id: secret.id, actor: 'mo', level: 'no_access' })
    const args = { external_id: 'S', description: 'Mine' }
    const before = await dump(owner.store)

    expect(await member.call('creative_find', { external_id: 'S' })).toEqual({ creative: null })
    for (const name of [CREATE, 'creative_upsert']) {
      const refusal = await refusalOf(member.call(name, args))
      expect(refusal.message).toBe('The external id "S" is taken. Choose another.')
      expect(refusal.details).toEqual({ external_id: 'S' })
    }
    expect(await dump(owner.store)).toEqual(before)

    await owner.call('creative_share', { id: secret.id, actor: 'mo', level: 'read' })
    expect((await refusalOf(member.call('creative_upsert', args))).code).toBe('forbidden')
  })

  test('a guest can neither take, change nor probe one, and still edits what has one', async () => {
    const { owner, guest, add } = await team()
    await add({ external_id: 'hidden' })
    const { id } = await add({ external_id: 'shared' })
    await owner.call('creative_share', { id, actor: 'guest', level: 'write' })
    const before = await dump(owner.store)

    const refusals = [await refusalOf(guest.call(UPDATE, { id, external_id: '' }))]
    for (const external_id of ['hidden', 'free']) {
      const args = { external_id, description: 'Mine', parent_id: id }
      for (const name of [CREATE, 'creative_upsert'])
        refusals.push(await refusalOf(guest.call(name, args)))
      refusals.push(await refusalOf(guest.call(UPDATE, { id, external_id })))
    }
    expect(new Set(refusals.map(({ code, message }) => `${code}: ${message}`))).toEqual(
      new Set([expect.stringMatching(/^forbidden: .*a guest cannot give or change one/)]),
    )
    expect(await dump(owner.store)).toEqual(before)

    const edit = { external_id: 'shared', fields: { size: 3 } }
    expect(await guest.call('creative_upsert', edit)).toMatchObject({ id, changed: true })
  })
})

describe('an upsert', () => {
  test('creates, then writes nothing, then updates what differs', async () => {
    const { owner, add, find } = await team()
    const [home, other] = [await add(), await add()]
    const link = await owner.call(CREATE, { origin_id: home.id })
    const args = {
      external_id: 42,
      description: 'Ticket',
      parent_id: link.id,
      progress: 1,
      tags: ['bug'],
      assignee: 'bot',
      fields: { size: 3 },
    }
    const made = await owner.call('creative_upsert', args)
    expect(made).toMatchObject({ created: true, changed: true, external_id: '42', progress: 1 })
    await add({ parent_id: home.id })

    const before = await dump(owner.store)
    expect(await owner.call('creative_upsert', args)).toEqual({
      ...made,
      created: false,
      changed: false,
    })
    expect(await dump(owner.store)).toEqual(before)

    const change = { external_id: '42', parent_id: other.id, progress: 0, fields: { due: 'May' } }
    expect(await owner.call('creative_upsert', change)).toMatchObject({ changed: true })
    expect(await find(42)).toMatchObject({
      id: made.id,
      title: 'Ticket',
      parent_id: other.id,
      progress: 0,
      fields: { size: 3, due: 'May' },
    })
  })

  test('of a new one needs a description', async () => {
    const { owner } = await team()
    const refusal = await refusalOf(owner.call('creative_upsert', { external_id: 'X' }))
    expect(refusal.details).toEqual({ argument: 'description' })
    expect(refusal.message).toMatch(/external id "X".*give a description/)
  })
})
