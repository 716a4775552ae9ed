import assert from 'node:assert/strict'
import type { Fields, Row, Schema, TableSchema } from '../../ports/index.js'
import { allRows, assertRefused, item, ITEMS, NOTES, nth, pause, seed } from './fixtures.js'
import { assertRising } from './ids.js'
import type { Rig, StoreCase } from './rig.js'
import { textsWith } from './search.js'

const BARE: TableSchema = { name: NOTES.name, columns: { text: 'text' }, indexes: {} }
const FIRST: Schema = { version: 1, tables: [BARE] }

/** Leaves a closed store of the first version. */
async function oldStore(rig: Rig, rows: Fields[] = [{ text: 'old' }]): Promise<Row[]> {
  const store = await rig.open(FIRST)
  const stored = await seed(store, BARE, rows)
  await store.close()
  return stored
}

/** Its migration leaves a mark each time that it is committed. */
const SECOND = {
  version: 2,
  tables: [NOTES, ITEMS],
  async migrate(tx, from) {
    const rows = await tx.find(NOTES, { index: 'id' })
    await pause()
    await tx.update(
      NOTES,
      rows.map(({ id, text }) => ({ id, text: `${String(text)} from ${from}` })),
    )
    await tx.insert(ITEMS, [item()])
  },
} as const satisfies Schema

function indexedBy(columns: string[], unique: boolean): TableSchema {
  return { ...NOTES, indexes: { key: { columns, unique } } }
}

export const SCHEMA_CASES: readonly StoreCase[] = [
  {
    name: 'opening adds tables, columns, indexes and search, and keeps the rows',
    async run(rig) {
      const rows = await oldStore(rig, [{ text: 'zebra' }, { text: 'aardvark' }])
      const wider = { ...indexedBy(['group', 'text'], true), columns: ITEMS.columns }
      const store = await rig.open({ version: 1, tables: [wider, ITEMS] })

      const expected = rows.map((row) => item(row))
      await store.read(async (tx) => {
        assert.deepEqual(await tx.find(wider, { index: 'key' }), expected.toReversed())
        assert.deepEqual(await tx.search(wider, { words: ['EBR'], limit: 9 }), [expected[0]])
        assert.deepEqual(await tx.find(ITEMS, { index: 'pair' }), [])
      })
      await assertRefused(seed(store, wider, [item({ text: 'zebra' })]), 'duplicate')
      assertRising([nth(rows, 1).id, nth(await seed(store, wider, [item()])).id])
    },
  },
  {
    name: 'an index that is declared differently is built again',
    async run(rig) {
      await (await rig.open({ version: 1, tables: [indexedBy(['rank'], true)] })).close()
      const table = indexedBy(['text'], false)
      const store = await rig.open({ version: 1, tables: [table] })
      const rows = await seed(
        store,
        table,
        ['b', 'a'].map((text) => ({ text, rank: 0, check: false })),
      )
      assert.deepEqual(
        await store.read((tx) => tx.find(table, { index: 'key' })),
        rows.toReversed(),
      )
    },
  },
  {
    name: 'a unique index over rows that clash is refused, and changes nothing',
    async run(rig) {
      const rows = await oldStore(rig, [{ text: 'twin' }, { text: 'twin' }])
      await assertRefused(
        rig.open({ version: 2, tables: [indexedBy(['text'], true)] }),
        'duplicate',
      )
      assert.deepEqual(await allRows(await rig.open(FIRST), BARE), rows)
    },
  },
  {
    name: 'several may open a new store together, and none migrates it',
    async run(rig) {
      const stores = await Promise.all([1, 2, 3, 4].map(() => rig.open(SECOND)))
      await Promise.all(stores.map((store) => seed(store, ITEMS, [item()])))
      assert.equal((await allRows(nth(stores), ITEMS)).length, 4)
    },
  },
  {
    name: 'a migration takes effect once, however many open the store together',
    async run(rig) {
      await oldStore(rig)
      await Promise.all([1, 2, 3, 4].map(() => rig.open(SECOND)))
      const store = await rig.open(SECOND)
      assert.deepEqual(await textsWith(store, 'from'), ['old from 1'])
      assert.equal((await allRows(store, ITEMS)).length, 1)
    },
  },
  {
    name: 'a migration that fails leaves the old version as it was',
    async run(rig) {
      const rows = await oldStore(rig)
      const failure = new Error('The migration gave up')
      const failing = rig.open({
        ...SECOND,
        migrate: (tx, from) => SECOND.migrate(tx, from).then(() => Promise.reject(failure)),
      })
      await assert.rejects(failing, (error) => error === failure)

      const old = await rig.open(FIRST)
      assert.deepEqual(await allRows(old, BARE), rows)
      await old.close()
      assert.equal((await allRows(await rig.open(SECOND), ITEMS)).length, 1)
    },
  },
  {
    name: 'an index that becomes sparse still finds every row',
    async run(rig) {
      const index = 'target'
      const linksWith = (sparse: boolean): TableSchema => ({
        name: 'links',
        columns: { target: 'integer' },
        indexes: { [index]: { columns: ['target'], unique: false, sparse } },
      })
      const old = await rig.open({ version: 1, tables: [linksWith(false)] })
      const cells = [-1, 0, 1, 2].map((target) => ({ target }))
      const rows = await seed(old, linksWith(false), cells)
      await old.close()

      const links = linksWith(true)
      const store = await rig.open({ version: 2, tables: [links] })
      assert.deepEqual(await store.read((tx) => tx.find(links, { index })), rows)
      for (const targets of [[0], [1], [0, 1], [-1, 2]]) {
        assert.deepEqual(
          await store.read((tx) => tx.find(links, { index, equal: [targets], limit: 9 })),
          rows.filter(({ target }) => targets.includes(Number(target))),
        )
      }
    },
  },
  {
    name: 'a store of a newer version is refused untouched',
    async run(rig) {
      await oldStore(rig)
      await (await rig.open(SECOND)).close()
      await assertRefused(rig.open(FIRST), 'newer')
      assert.deepEqual(await textsWith(await rig.open(SECOND), 'old'), ['old from 1'])
    },
  },
]
