import assert from 'node:assert/strict'
import type { Fields, Key, Store, TableSchema } from '../../ports/index.js'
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
} from './fixtures.js'
import { assertRising } from './ids.js'
import { assertRows, need } from './needs.js'
import type { StoreCase } from './rig.js'

const LARGEST = Number.MAX_SAFE_INTEGER

/** Each key, given in its order, comes back as it is, and is found and bounded apart from the rest. */
async function assertDistinct(
  store: Store,
  table: TableSchema,
  { index, before, keys }: { index: string; before: Key[]; keys: readonly Key[] },
  rowOf: (key: Key) => Fields,
): Promise<void> {
  const rows = (await seed(store, table, keys.toReversed().map(rowOf))).reverse()

  await store.read(async (tx) => {
    assertRows('get', await tx.get(table, idsOf(rows)), rows.toReversed())
    assertRows('find', await tx.find(table, { index }), rows)

    for (const [at, key] of keys.entries()) {
      const same = await tx.find(table, { index, equal: [...before, key] })
      assertRows(`equal to ${JSON.stringify(key)}`, same, [nth(rows, at)])

      const later = await tx.find(table, { index, equal: before, gt: [key] })
      assertRows(`gt ${JSON.stringify(key)}`, later, rows.slice(at + 1))
    }
  })
}

function distinctTexts(needs: string, suspects: string, keys: string[]): StoreCase {
  return need({ needs, suspects }, async (store) => {
    await assertDistinct(store, ITEMS, { index: 'pair', before: [0], keys }, (text) =>
      item({ text }),
    )
    await assertDistinct(store, ACCOUNTS, { index: 'name', before: [1], keys }, (name) =>
      account(String(name)),
    )
  })
}

export const EXACT_VALUE_CASES: readonly StoreCase[] = [
  distinctTexts(
    'keys that differ only in case or accents',
    "a collation that ignores them, as MySQL's and SQL Server's default ones do",
    ['E', 'e', 'e\u0301', 'ss', 'É', 'ß', 'é'],
  ),

  distinctTexts(
    'keys that differ only in trailing spaces',
    "a PAD SPACE collation, such as MySQL's utf8mb4_bin, or a CHAR column",
    ['a', 'a\t', 'a ', 'a  '],
  ),

  distinctTexts(
    'characters of four bytes',
    "MySQL's utf8mb3, a collation to which all emoji are equal, an order by UTF-16",
    ['?', '\ufffd', '😀', '😁', '\u{20000}'],
  ),

  distinctTexts(
    'text that looks like a number, a date or JSON',
    "SQLite's type affinity, a driver that parses what it reads, a JSON column",
    ['01', '1', '1.0', '1e3', '2026-01-01T00:00:00Z', 'null', 'true', '{"b": 1,"a":2}'],
  ),

  need(
    {
      needs: 'empty text and empty bytes as values like any other',
      suspects: "Oracle's empty text, which is null; DynamoDB's keys, which may not be empty",
    },
    async (store) => {
      const keys = ['', 'a']
      await assertDistinct(store, ITEMS, { index: 'pair', before: [0], keys }, (text) =>
        item({ text }),
      )

      await seed(store, ACCOUNTS, [account('')])
      await assertRefused(seed(store, ACCOUNTS, [account('')]), 'duplicate')
    },
  ),

  need(
    {
      needs: 'integers up to 2^53 - 1, of either sign',
      suspects: 'an INT of 32 bits, an UNSIGNED column, a driver that gives a BIGINT as text',
    },
    async (store) => {
      const keys = [-LARGEST, 1 - LARGEST, -1, 9, 2 ** 31, 2 ** 32 + 9, LARGEST - 1, LARGEST]
      await assertDistinct(store, ITEMS, { index: 'group', before: [], keys }, (group) =>
        item({ group }),
      )
    },
  ),

  need(
    {
      needs: 'reals with all 64 bits',
      suspects: 'a FLOAT or REAL of 32 bits, a DECIMAL, a driver that prints 15 digits',
    },
    async (store) => {
      const keys = [1e-300, 0.3, 0.1 + 0.2, 1 / 3, 1 - 2 ** -53, 1]
      await assertDistinct(store, ITEMS, { index: 'rank', before: [false], keys }, (rank) =>
        item({ rank }),
      )
    },
  ),

  need(
    { needs: 'exact sums up to 2^53 - 1', suspects: 'a SUM that keeps 32 bits, or is a FLOAT' },
    async (store) => {
      const groups = [2 ** 31 - 1, 2 ** 31 - 1, -3, LARGEST - 2 ** 32 + 3, 2]
      await seed(
        store,
        ITEMS,
        groups.map((group) => item({ group })),
      )

      const total = await store.read((tx) => tx.total(ITEMS, { index: 'id' }, 'group'))
      assert.deepEqual(total, { count: groups.length, sum: LARGEST })
    },
  ),

  need(
    {
      needs: 'ids up to 2^53 - 1, and new ids above those that rows brought',
      suspects: 'a SERIAL or INT of 32 bits, a sequence that a given id does not move',
    },
    async (store, reopen) => {
      // Room is left for an engine whose ids have gaps.
      const high = LARGEST - 2 ** 32
      await seed(store, NOTES, [note('high', { id: high })])
      await store.write((tx) => tx.delete(NOTES, [high]))

      const reopened = await reopen()
      const reserved = await reopened.write((tx) => tx.reserveIds(NOTES, 2))
      const next = await seed(reopened, NOTES, [note('next')])
      assertRising([high, ...reserved, ...idsOf(next)])

      const ids = [LARGEST - 2, LARGEST - 1, LARGEST]
      const rows = ids.map((id) => ({ ...note('last'), id }))
      await reopened.write(async (tx) => {
        assert.deepEqual(await tx.insert(NOTES, rows), ids)
        await tx.delete(NOTES, [LARGEST - 2])
        await tx.update(NOTES, [{ id: LARGEST, rank: 1 }])
      })

      const last = [{ ...nth(rows, 2), rank: 1 }]
      assertRows('find', await allRows(reopened, NOTES), [...next, nth(rows, 1), ...last])
      await reopened.read(async (tx) => {
        const after = LARGEST - 1
        assertRows('get', await tx.get(NOTES, [LARGEST]), last)
        assertRows('gt', await tx.find(NOTES, { index: 'id', gt: [after] }), last)
        assertRows('search', await tx.search(NOTES, { words: ['last'], after, limit: 9 }), last)
      })
    },
  ),
]
