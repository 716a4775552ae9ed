import assert from 'node:assert/strict'
import fc from 'fast-check'
import type { Key, Range, Reader, Row } from '../../ports/index.js'
import { idsOf, item, ITEMS, nth, seed } from './fixtures.js'
import { expectedRows } from './oracle.js'
import { rule, type StoreCase } from './rig.js'

const IN_ORDER = [
  '',
  ' ',
  '10',
  '9',
  'B',
  '_',
  'a',
  'a ',
  'a/',
  'a0',
  'z',
  'é',
  '\uffff',
  '😀',
  '😁',
]

/** Every key twice, in an order that no index has. */
const GRID = [1, 2].flatMap(() =>
  ['b', 'é', 'B'].flatMap((text, at) =>
    [10, -1, 2].map((group) => item({ group, text, rank: group / 4, check: at === 1 })),
  ),
)

/** Each bound alone, each pair of a lower and an upper one, and two on the same side. */
function ranges(index: string, equals: Range['equal'][], keys: Key[][]): Range[] {
  const lower = [
    {},
    ...keys.flatMap((key) => [{ gt: key }, { gte: key }]),
    { gt: keys[0], gte: keys[1] },
  ]
  const upper = [
    {},
    ...keys.flatMap((key) => [{ lt: key }, { lte: key }]),
    { lt: keys[1], lte: keys[0] },
  ]
  return equals.flatMap((equal) =>
    lower.flatMap((low) => upper.map((high) => ({ index, equal, ...low, ...high }))),
  )
}

async function checkRange(tx: Reader, rows: readonly Row[], range: Range): Promise<void> {
  for (const descending of [false, true]) {
    for (const limit of [undefined, 0, 3]) {
      const query = { ...range, descending, limit }
      const found = idsOf(await tx.find(ITEMS, query))
      assert.deepEqual({ query, found }, { query, found: idsOf(expectedRows(ITEMS, rows, query)) })
    }
  }

  const held = expectedRows(ITEMS, rows, range)
  const sum = held.reduce((total, row) => total + Number(row.rank), 0)
  assert.deepEqual(
    { range, ...(await tx.total(ITEMS, range, 'rank')) },
    { range, count: held.length, sum },
  )
}

function crossProduct(on: string, rangesOf: (early: number, late: number) => Range[]): StoreCase {
  return rule(`queries and totals on ${on} agree with a plain filter`, async (store) => {
    const rows = await seed(store, ITEMS, GRID)
    for (const range of rangesOf(nth(rows, 2).id, nth(rows, 11).id)) {
      await store.read((tx) => checkRange(tx, rows, range))
    }
  })
}

export const QUERY_CASES: readonly StoreCase[] = [
  rule('text sorts by code point, not by a locale or by UTF-16', async (store) => {
    await seed(
      store,
      ITEMS,
      IN_ORDER.toReversed().map((text) => item({ text })),
    )
    const found = await store.read((tx) => tx.find(ITEMS, { index: 'pair' }))
    assert.deepEqual(
      found.map((row) => row.text),
      IN_ORDER,
    )
  }),

  crossProduct('the id', (early, late) => [
    ...ranges('id', [undefined], [[early], [late]]),
    { index: 'id', equal: [[late, early, late]] },
  ]),
  crossProduct('the id after equal columns', (early, late) => [
    ...ranges('group', [[2], [[10, 2]]], [[early], [late]]),
    ...ranges(
      'pair',
      [
        [
          [2, -1],
          ['é', 'b'],
        ],
      ],
      [[early], [late]],
    ),
  ]),
  crossProduct('text after a value or a set', () =>
    ranges('pair', [[2], [7], [[]], [[10, -1, 10, 7]]], [['B'], ['b']]),
  ),
  crossProduct('bounds of several columns', (early) => [
    ...ranges('pair', [[]], [[-1, 'b'], [2], [2, 'b', early]]),
    ...ranges('group', [[]], [[2, early], [10]]),
  ]),
  crossProduct('booleans and reals', () => [
    ...ranges('rank', [[false], [[true, false]]], [[-0.25], [0.5]]),
    ...ranges('rank', [[]], [[false, 0.5], [true]]),
  ]),

  rule('a set matches awkward text and any double exactly', async (store) => {
    const texts = ['', '1', '01', 'NULL', '"', "'", '\\', '{a,b}', '\n', '😀']
    const doubles = fc.sample(fc.double({ noNaN: true, noDefaultInfinity: true }), {
      seed: 1,
      numRuns: 500,
    })
    const ranks = [2 ** 60, 0.1 + 0.2, 1e21, ...doubles]
    const rows = await seed(store, ITEMS, [
      ...texts.map((text) => item({ text, group: 1 })),
      ...ranks.map((rank) => item({ rank, check: true })),
    ])
    await store.read(async (tx) => {
      await checkRange(tx, rows, { index: 'pair', equal: [1, texts] })
      const { count } = await tx.total(ITEMS, { index: 'rank', equal: [true, ranks] })
      assert.equal(count, ranks.length)
    })
  }),

  rule('a set may have more values than a statement may have parameters', async (store) => {
    const rows = await seed(store, ITEMS, [item({ group: 69_999 }), item({ group: -1 }), item()])
    const many = Array.from({ length: 70_000 }, (_, at) => at)
    await store.read(async (tx) => {
      assert.deepEqual(await tx.find(ITEMS, { index: 'group', equal: [many] }), [rows[2], rows[0]])
      assert.deepEqual(await tx.get(ITEMS, [...many, ...idsOf(rows)]), rows)
    })
  }),

  rule('a total is 0 with no rows or no column, and is exact beyond 32 bits', async (store) => {
    const total = (column?: string) => store.read((tx) => tx.total(ITEMS, { index: 'id' }, column))
    assert.deepEqual(await total('group'), { count: 0, sum: 0 })
    await seed(store, ITEMS, [item({ group: 2 ** 52 }), item({ group: 1 })])
    assert.deepEqual(await total(), { count: 2, sum: 0 })
    assert.deepEqual(await total('group'), { count: 2, sum: 2 ** 52 + 1 })
  }),
]
