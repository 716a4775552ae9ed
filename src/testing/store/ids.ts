import assert from 'node:assert/strict'
import type { Store } from '../../ports/index.js'
import { allRows, idsOf, item, ITEMS, seed } from './fixtures.js'
import { rule, type StoreCase } from './rig.js'

export function assertRising(ids: readonly number[]): void {
  const isRising = ids.every((id, at) => Number.isSafeInteger(id) && id > (ids[at - 1] ?? 0))
  assert.ok(isRising, `Expected rising ids, and got ${ids.join(', ')}`)
}

async function insertTwo(store: Store): Promise<number[]> {
  return idsOf(await seed(store, ITEMS, [item(), item()]))
}

async function reserveTwo(store: Store): Promise<number[]> {
  const ids = await store.write((tx) => tx.reserveIds(ITEMS, 2))
  assert.equal(ids.length, 2)
  return ids
}

export const ID_CASES: readonly StoreCase[] = [
  rule(
    'ids rise from one commit to the next, whichever connection makes it',
    async (store, rig) => {
      const other = await rig.open()
      assertRising([
        ...(await insertTwo(store)),
        ...(await insertTwo(other)),
        ...(await insertTwo(store)),
      ])
    },
  ),

  rule('the id of a deleted row is never given again, also after reopening', async (store, rig) => {
    const first = await insertTwo(store)
    await store.write((tx) => tx.delete(ITEMS, first))
    const second = await insertTwo(store)
    await store.write((tx) => tx.delete(ITEMS, second))
    await store.close()
    assertRising([...first, ...second, ...(await insertTwo(await rig.open()))])
  }),

  rule('reserved ids are never given again, and rows may take them later', async (store, rig) => {
    const reserved = [...(await reserveTwo(store)), ...(await reserveTwo(store))]
    await store.close()
    const reopened = await rig.open()
    const taken = reserved.slice(0, 2)
    const rows = taken.toReversed().map((id) => item({ id }))
    assert.deepEqual(await reopened.write((tx) => tx.insert(ITEMS, rows)), taken.toReversed())

    const inserted = await insertTwo(reopened)
    assertRising([...reserved, ...inserted, ...(await reserveTwo(reopened))])
    assert.deepEqual(idsOf(await allRows(reopened, ITEMS)), [...taken, ...inserted])
  }),

  rule('an id that a row brings raises the counter, and never lowers it', async (store) => {
    await seed(store, ITEMS, [item({ id: 2 ** 40 })])
    await store.write((tx) => tx.delete(ITEMS, [2 ** 40]))
    await seed(store, ITEMS, [item({ id: 5 })])
    assertRising([2 ** 40, ...(await reserveTwo(store)), ...(await insertTwo(store))])
  }),

  rule('transactions that run together get different ids', async (store, rig) => {
    const stores = [store, await rig.open()]
    const ids = await Promise.all(stores.flatMap((one) => [insertTwo(one), reserveTwo(one)]))
    assert.equal(new Set(ids.flat()).size, 8)
  }),
]
