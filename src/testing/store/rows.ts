import assert from 'node:assert/strict'
import type { Fields, Row, Writer } from '../../ports/index.js'
import {
  account,
  ACCOUNTS,
  allRows,
  assertRefused,
  idsOf,
  item,
  ITEMS,
  note,
  NOTES,
  nth,
  seed,
  UNKNOWN_ID,
} from './fixtures.js'
import { rule, type StoreCase } from './rig.js'

const INTEGERS = [0, -1, 2 ** 31, 2 ** 32 + 1, Number.MAX_SAFE_INTEGER, Number.MIN_SAFE_INTEGER]
const REALS = [1, 0.1 + 0.2, -1 / 3, 2 ** 60, Number.MIN_VALUE, Number.MAX_VALUE]
const TEXTS = ['007', 'null', ' a ', '\'"\\%_;--', '\r\n\t\u2028', '\ufeff😀\uffff', 'e\u0301', 'é']
const BYTES = [Uint8Array.from({ length: 256 }, (_, at) => at), Uint8Array.of(1, 0, 3).subarray(1)]

/** With `insert`, where a store lacks the optional method. */
async function insertLater(tx: Writer, rows: Fields[], ids: number[] = []): Promise<void> {
  if (tx.insertLater) await tx.insertLater(ACCOUNTS, rows, (added) => ids.push(...added))
  else ids.push(...(await tx.insert(ACCOUNTS, rows)))
}

export const ROW_CASES: readonly StoreCase[] = [
  rule('values of every type come back exactly, also after reopening', async (store, rig) => {
    const items = await seed(store, ITEMS, [
      ...INTEGERS.map((group) => item({ group })),
      ...REALS.map((rank) => item({ rank })),
      ...TEXTS.map((text) => item({ text })),
      ...BYTES.map((value) => item({ value })),
      item({ check: true }),
    ])
    const notes = await seed(store, NOTES, [note('long 😀\n'.repeat(30_000))])
    assert.deepEqual(await allRows(store, ITEMS), items)

    await store.close()
    const reopened = await rig.open()
    assert.deepEqual(await allRows(reopened, ITEMS), items)
    assert.deepEqual(await allRows(reopened, NOTES), notes)
  }),

  rule('negative zero is stored as zero', async (store) => {
    const { id } = nth(await seed(store, ITEMS, [item({ group: -0, rank: -0 })]))
    assert.deepEqual(await allRows(store, ITEMS), [item({ id })])
  }),

  rule('get gives the rows that exist, each once, in id order', async (store) => {
    const rows = await seed(store, ITEMS, [item(), item(), item()])
    const ids = [nth(rows, 2).id, UNKNOWN_ID, nth(rows).id, 0, nth(rows, 2).id]
    assert.deepEqual(await store.read((tx) => tx.get(ITEMS, ids)), [rows[0], rows[2]])
  }),

  rule('an update sets only the columns named, and moves the row in its indexes', async (store) => {
    const rows = await seed(store, ITEMS, [
      item({ group: 1, text: 'a' }),
      item({ check: true }),
      item(),
    ])
    const changes: Row[] = [
      { id: nth(rows).id, group: 2 },
      { id: nth(rows, 1).id, check: false, text: 'b' },
      { id: nth(rows, 2).id },
    ]
    await store.write((tx) => tx.update(ITEMS, changes))

    const expected = rows.map((row, at) => ({ ...row, ...changes[at] }))
    const moved = await store.read((tx) => tx.find(ITEMS, { index: 'group', equal: [[1, 2]] }))
    assert.deepEqual(await allRows(store, ITEMS), expected)
    assert.deepEqual(moved, [expected[0]])
  }),

  rule('a delete takes the row out of its indexes', async (store) => {
    const rows = await seed(store, ITEMS, [item(), item()])
    await store.write((tx) => tx.delete(ITEMS, [nth(rows).id, nth(rows).id]))
    assert.deepEqual(await store.read((tx) => tx.find(ITEMS, { index: 'pair' })), [rows[1]])
  }),

  rule('unknown ids and empty lists are passed over', async (store) => {
    const rows = await seed(store, NOTES, [note('kept')])
    await store.write(async (tx) => {
      await tx.delete(NOTES, [UNKNOWN_ID])
      await tx.update(NOTES, [{ id: UNKNOWN_ID, text: 'ghost' }])
      await tx.update(NOTES, [])
      await tx.delete(NOTES, [])
      assert.deepEqual(await tx.insert(NOTES, []), [])
      assert.deepEqual(await tx.reserveIds(NOTES, 0), [])
      assert.deepEqual(await tx.get(NOTES, []), [])
    })
    assert.deepEqual(await allRows(store, NOTES), rows)
  }),

  rule('one call writes more values than a statement may have parameters', async (store) => {
    const rows = await seed(
      store,
      ITEMS,
      Array.from({ length: 14_000 }, (_, group) => item({ group })),
    )
    const changed = rows.map((row) => ({ ...row, check: true }))
    await store.write((tx) => tx.update(ITEMS, changed))
    await store.write((tx) => tx.delete(ITEMS, idsOf(rows.slice(0, -2))))
    assert.deepEqual(await allRows(store, ITEMS), changed.slice(-2))
  }),

  rule('a clash on an id or a unique index is a duplicate, and keeps nothing', async (store) => {
    const rows = await seed(store, ACCOUNTS, [account('a'), account('b')])
    const { id } = nth(rows)
    for (const batch of [
      [account('c'), account('a')],
      [account('c'), account('c')],
      [account('c', { id })],
    ]) {
      await assertRefused(seed(store, ACCOUNTS, batch), 'duplicate')
    }
    await assertRefused(
      store.write((tx) => tx.update(ACCOUNTS, [{ id, name: 'b' }])),
      'duplicate',
    )
    assert.deepEqual(await allRows(store, ACCOUNTS), rows)
  }),

  rule(
    'a unique key is compared exactly, and is free once its row lets go of it',
    async (store) => {
      const near = ['é', 'É', 'é ', 'e\u0301'].map((name) => account(name))
      const rows = await seed(store, ACCOUNTS, [...near, account('é', { bank: 2 })])
      await store.write(async (tx) => {
        await tx.update(ACCOUNTS, [nth(rows, 2), { id: nth(rows).id, name: 'other' }])
        await tx.delete(ACCOUNTS, [nth(rows, 1).id])
        await tx.insert(ACCOUNTS, [account('é'), account('É')])
      })
      const names = (await allRows(store, ACCOUNTS)).map((row) => row.name)
      assert.deepEqual(names, ['other', 'é ', 'e\u0301', 'é', 'é', 'É'])
    },
  ),

  rule('rows that are inserted later are seen at once, and get their ids', async (store) => {
    const ids: number[] = []
    const seen = await store.write(async (tx) => {
      tx.prefetch?.(ACCOUNTS, { index: 'name', equal: [1] })
      await insertLater(tx, [account('a', { id: 7 })], ids)
      await insertLater(tx, [account('b')], ids)
      return tx.find(ACCOUNTS, { index: 'name', equal: [1] })
    })
    assert.deepEqual(seen, [account('a', { id: 7 }), account('b', { id: nth(ids, 1) })])
    assert.deepEqual(await allRows(store, ACCOUNTS), seen)
  }),

  rule('a clash among rows that are inserted later keeps nothing', async (store) => {
    const write = store.write(async (tx) => {
      await insertLater(tx, [account('a')])
      await insertLater(tx, [account('a')])
    })
    await assertRefused(write, 'duplicate')
    assert.deepEqual(await allRows(store, ACCOUNTS), [])
  }),

  rule('rows that go in and rows that come out belong to the caller', async (store) => {
    const given = { ...item(), value: Uint8Array.of(1, 2) }
    const { id } = nth(await seed(store, ITEMS, [given]))
    given.value.fill(9)
    for (const row of [
      given,
      ...(await allRows(store, ITEMS)),
      ...(await store.read((tx) => tx.get(ITEMS, [id]))),
    ]) {
      if (row.value instanceof Uint8Array) row.value.fill(7)
      Object.assign(row, { text: 'changed' })
    }
    assert.deepEqual(await allRows(store, ITEMS), [item({ id, value: Uint8Array.of(1, 2) })])
  }),
]
