import assert from 'node:assert/strict'
import { chunks, formatNumber } from '../../domain/core/index.js'
import type { Fields, Row, Store, TableSchema } from '../../ports/index.js'
import { allRows, idsOf, nth, seed } from './fixtures.js'
import { assertRows, need } from './needs.js'
import type { StoreCase } from './rig.js'
import { SIZES } from './sizes.js'

const MARKS: TableSchema = {
  name: 'marks',
  columns: { mark: 'integer' },
  indexes: { mark: { columns: ['mark'], unique: false } },
}

/** Above the pages of engines, and few enough for a store that compares each row with each id. */
const LISTED_ROWS = 10_001

const PAGE_LIMITS =
  "PostgREST's 1,000 rows, Elasticsearch's 10,000, DynamoDB's page of 1 MB and batch of 100, a cursor that is not followed"
const LIST_LIMITS =
  "Firestore's 30 values, Oracle's 1,000, SQL Server's 2,100 parameters, SQLite's 32,766, Postgres's 65,535"

function marks(count: number): Fields[] {
  return Array.from({ length: count }, (_, mark) => ({ mark }))
}

/** In one transaction, a batch at a time, as pleach does it. */
export function seedMany(store: Store, table: TableSchema, all: readonly Fields[]): Promise<Row[]> {
  return store.write(async (tx) => {
    const rows: Row[] = []
    for (const batch of chunks(all, SIZES.batch)) {
      const ids = await tx.insert(table, batch)
      assert.equal(ids.length, batch.length, `insert gave ${formatNumber(ids.length)} ids`)
      rows.push(...batch.map((fields, at) => ({ ...fields, id: nth(ids, at) })))
    }
    return rows
  })
}

/** As long as a list gets. The wanted values are at its start, in its middle and at its end. */
function longList(wanted: readonly number[]): number[] {
  const list = Array.from({ length: SIZES.rows }, (_, at) => 2 ** 30 + at)
  return list
    .with(0, nth(wanted))
    .with(SIZES.rows / 2, nth(wanted, 1))
    .with(-1, nth(wanted, 2))
}

export const MANY_ROW_CASES: readonly StoreCase[] = [
  need(
    {
      needs: `${formatNumber(SIZES.batch)} rows in one reserveIds, insert, update or delete`,
      suspects: "DynamoDB's batch of 25, Firestore's 500 writes, SQL Server's 1,000 rows in VALUES",
      tables: [MARKS],
    },
    async (store) => {
      const ids = await store.write((tx) => tx.reserveIds(MARKS, SIZES.batch))
      assert.equal(
        new Set(ids).size,
        SIZES.batch,
        `reserveIds gave ${formatNumber(ids.length)} ids`,
      )

      const rows = ids.map((id) => ({ id, mark: 0 }))
      await store.write((tx) => tx.insert(MARKS, rows))
      assertRows('find after an insert', await allRows(store, MARKS), rows)

      const changed = ids.map((id, at) => ({ id, mark: at + 1 }))
      await store.write((tx) => tx.update(MARKS, changed))
      assertRows('find after an update', await allRows(store, MARKS), changed)

      await store.write((tx) => tx.delete(MARKS, ids))
      assertRows('find after a delete', await allRows(store, MARKS), [])
    },
  ),

  need(
    {
      needs: `${formatNumber(SIZES.rows)} values in the list of a get or an equal`,
      suspects: LIST_LIMITS,
      tables: [MARKS],
    },
    async (store) => {
      const rows = await seed(store, MARKS, marks(3))
      const range = { index: 'mark', equal: [longList([2, 1, 0])] }

      await store.read(async (tx) => {
        assertRows('get', await tx.get(MARKS, longList(idsOf(rows).reverse())), rows)
        assertRows('find', await tx.find(MARKS, range), rows)
        assertRows('a limit of 2', await tx.find(MARKS, { ...range, limit: 2 }), rows.slice(0, 2))
        assert.deepEqual(await tx.total(MARKS, range, 'mark'), { count: 3, sum: 3 })
      })
    },
  ),

  need(
    {
      needs: `a get that finds ${formatNumber(LISTED_ROWS)} rows`,
      suspects: PAGE_LIMITS,
      tables: [MARKS],
    },
    async (store) => {
      const rows = await seedMany(store, MARKS, marks(LISTED_ROWS))
      assertRows('get', await store.read((tx) => tx.get(MARKS, idsOf(rows).reverse())), rows)
    },
  ),

  need(
    {
      needs: `${formatNumber(SIZES.rows)} rows in one transaction, find or total`,
      suspects: `${PAGE_LIMITS}, a limit on the writes of a transaction`,
      tables: [MARKS],
    },
    async (store) => {
      const count = SIZES.rows
      const rows = await seedMany(store, MARKS, marks(count))

      await store.read(async (tx) => {
        assertRows('find with no limit', await tx.find(MARKS, { index: 'mark' }), rows)

        const newest = await tx.find(MARKS, { index: 'id', descending: true, limit: count - 1 })
        assertRows('find with a limit', newest, rows.slice(1).reverse())

        const total = await tx.total(MARKS, { index: 'mark' }, 'mark')
        assert.equal(total.count, count, `total counted ${formatNumber(total.count)} rows`)
        assert.equal(total.sum, (count * (count - 1)) / 2)
      })
    },
  ),
]
