import assert from 'node:assert/strict'
import type { Reader, Store } from '../../ports/index.js'
import {
  abandon,
  account,
  ACCOUNTS,
  allRows,
  idsOf,
  note,
  NOTES,
  nth,
  pause,
  seed,
} from './fixtures.js'
import { type Rig, rule, type StoreCase } from './rig.js'

/** Runs the job eight times at once, on two connections. */
async function race<T>(
  store: Store,
  rig: Rig,
  job: (store: Store, turn: number) => Promise<T>,
): Promise<T[]> {
  const other = await rig.open()
  return Promise.all(Array.from({ length: 8 }, (_, turn) => job(turn % 2 ? other : store, turn)))
}

async function balanceOf(tx: Reader, id: number): Promise<number> {
  return Number(nth(await tx.get(ACCOUNTS, [id])).balance)
}

export const TRANSACTION_CASES: readonly StoreCase[] = [
  rule('a transaction sees its own writes in every kind of read', async (store) => {
    await store.write(async (tx) => {
      const ids = await tx.insert(NOTES, [note('draft'), note('final')])
      await tx.update(NOTES, [{ id: nth(ids), text: 'final', rank: 3 }])
      await tx.delete(NOTES, [nth(ids, 1)])

      const expected = [note('final', { id: nth(ids), rank: 3 })]
      assert.deepEqual(await tx.get(NOTES, ids), expected)
      assert.deepEqual(await tx.find(NOTES, { index: 'id' }), expected)
      assert.deepEqual(await tx.search(NOTES, { words: ['final'], limit: 9 }), expected)
      assert.deepEqual(await tx.total(NOTES, { index: 'id' }, 'rank'), { count: 1, sum: 3 })
    })
  }),

  rule('a body that rejects keeps nothing, in any table or index', async (store) => {
    const rows = await seed(store, ACCOUNTS, [account('a'), account('b')])
    await abandon(store, async (tx) => {
      await tx.delete(ACCOUNTS, [nth(rows).id])
      await tx.update(ACCOUNTS, [{ id: nth(rows, 1).id, name: 'a' }])
      await tx.insert(ACCOUNTS, [account('b')])
      await tx.insert(NOTES, [note('lost')])
    })
    assert.deepEqual(await store.read((tx) => tx.find(ACCOUNTS, { index: 'name' })), rows)
    assert.deepEqual(await allRows(store, NOTES), [])
  }),

  rule("a body's own error reaches the caller as it is", async (store) => {
    const failure = Object.assign(new Error('No such plan'), { code: 'ENOENT' })
    const fail = () => Promise.reject(failure)
    await assert.rejects(store.read(fail), (error) => error === failure)
    await assert.rejects(store.write(fail), (error) => error === failure)
  }),

  rule('a transaction that has ended refuses further calls', async (store) => {
    const writers = [await store.write(async (tx) => tx)]
    await abandon(store, async (tx) => writers.push(tx))
    for (const tx of writers) await assert.rejects(tx.insert(NOTES, [note('late')]))

    const reader = await store.read(async (tx) => tx)
    await assert.rejects(reader.find(NOTES, { index: 'id' }))
    assert.deepEqual(await allRows(store, NOTES), [])
  }),

  rule('no update is lost', async (store, rig) => {
    const { id } = nth(await seed(store, ACCOUNTS, [account('counter')]))
    const seen = await race(store, rig, (one) =>
      one.write(async (tx) => {
        const balance = await balanceOf(tx, id)
        await pause()
        await tx.update(ACCOUNTS, [{ id, balance: balance + 1 }])
        return balance
      }),
    )
    assert.deepEqual(
      seen.sort((a, b) => a - b),
      [0, 1, 2, 3, 4, 5, 6, 7],
    )
    assert.equal(await store.read((tx) => balanceOf(tx, id)), 8)
  }),

  rule(
    'writes to different rows cannot together break what each one checked',
    async (store, rig) => {
      const ids = idsOf(
        await seed(
          store,
          ACCOUNTS,
          Array.from('abcdefgh', (name) => account(name)),
        ),
      )
      await race(store, rig, (one, turn) =>
        one.write(async (tx) => {
          const { count } = await tx.total(ACCOUNTS, { index: 'id' })
          await pause()
          if (count > 1) await tx.delete(ACCOUNTS, [nth(ids, turn)])
        }),
      )
      assert.equal((await allRows(store, ACCOUNTS)).length, 1)
    },
  ),

  rule('only one of those that find a range empty fills it', async (store, rig) => {
    await race(store, rig, (one, turn) =>
      one.write(async (tx) => {
        const found = await tx.find(ACCOUNTS, { index: 'name', equal: [1] })
        await pause()
        if (found.length === 0) await tx.insert(ACCOUNTS, [account(`number ${turn % 4}`)])
      }),
    )
    assert.equal((await allRows(store, ACCOUNTS)).length, 1)
  }),

  rule('a read sees one moment, and no half of a write', async (store, rig) => {
    const ids = idsOf(await seed(store, ACCOUNTS, [account('a'), account('b')]))
    await race(store, rig, async (one, turn) => {
      await one.write(async (tx) => {
        await tx.update(ACCOUNTS, [{ id: nth(ids), balance: turn + 1 }])
        await pause()
        await tx.update(ACCOUNTS, [{ id: nth(ids, 1), balance: turn + 1 }])
      })
      const [first, second] = await one.read(async (tx) => {
        const before = await balanceOf(tx, nth(ids))
        await pause()
        return [before, await balanceOf(tx, nth(ids, 1))]
      })
      assert.equal(first, second)
    })
  }),
]
