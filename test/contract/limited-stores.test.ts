import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { openWorkspace } from '../../src/composition/index.js'
import { foldText, formatNumber } from '../../src/domain/core/index.js'
import { STORE_CASES } from '../../src/testing/store-contract.js'
import { runCase } from '../../src/testing/store/rig.js'
import { SIZES } from '../../src/testing/store/sizes.js'
import {
  answers,
  bytesIn,
  calls,
  cells,
  cellsRead,
  collation,
  cutTo,
  eachTable,
  keysOfAtMost,
  limitedStore,
  lists,
  listsOfAtMost,
  pagesOf,
  pagesOfBytes,
  refuseOver,
  rowsOfAtMost,
  searches,
  totals,
  transactionsOfAtMost,
  written,
} from '../support/limited-stores.js'

const MIB = 2 ** 20
const INT_MAX = 2 ** 31 - 1

const firstOnly = (method, most) =>
  calls((tx) => ({ [method]: (table, list) => tx[method](table, list.slice(0, most)) }))

const onlyWords = (isIndexed) => searches(({ words }) => ({ words: words.filter(isIndexed) }))

const indexedUpTo = (most) =>
  answers(['search'], (rows, _, { words }) =>
    rows.filter(({ text }) =>
      words.every((word) => foldText(cutTo(most)(text)).includes(foldText(word))),
    ),
  )

const indexNames = (nameOf, most = Infinity) =>
  eachTable((_, tables) => {
    const names = tables.flatMap((table) =>
      Object.keys(table.indexes).map((index) => nameOf(table.name, index).slice(0, most)),
    )
    if (new Set(names).size < names.length) throw new Error('That index exists already')
  })

/** By a part of the name of the case that has to catch them: a limit, and what the failure says of it. */
const LIMITS = {
  'bytes in a cell': [
    ["MySQL's BLOB", cells('bytes', cutTo(65_535)), 'with 65,535 of 10,485,760 bytes'],
    ["DynamoDB's item", rowsOfAtMost(400 * 1024), 'item of 400 KB'],
    ["Firestore's document", rowsOfAtMost(MIB), 'document of 1 MiB'],
    ["MySQL 5.7's packet", rowsOfAtMost(4 * MIB), 'max_allowed_packet'],
    [
      'bytes kept as text',
      cells('bytes', (bytes) => bytes.with(bytes.indexOf(0), 32)),
      'other bytes',
    ],
  ],
  'bytes of text in a cell': [
    ["Oracle's VARCHAR2", cells('text', cutTo(4000)), 'with 4,000 of 16,777,216 bytes'],
    ["MySQL's TEXT", cells('text', cutTo(65_535)), "MySQL's TEXT"],
    ["MySQL's MEDIUMTEXT", cells('text', cutTo(16 * MIB - 1)), 'with 16,777,215 of'],
    [
      'text cut at 262,144 characters',
      cells('text', (text) => text.slice(0, 262_144)),
      '262,144 characters',
    ],
    [
      "a driver's buffer",
      cellsRead('text', (text) => text.slice(0, 4_000_000)),
      '4,000,000 characters',
    ],
  ],
  'bytes in a row': [["MongoDB's document", rowsOfAtMost(16 * MIB), "MongoDB's document"]],
  'sorted and compared to their end': [
    ['VARCHAR(255)', cells('text', cutTo(255)), 'with 255 of 1,800 bytes'],
    ["MySQL's max_sort_length", collation(cutTo(1024)), 'max_sort_length'],
    ["Firestore's indexed 1,500 bytes", collation(cutTo(1500)), "Firestore's 1,500"],
    ["DynamoDB's sort key", keysOfAtMost(1024), "DynamoDB's 1,024"],
    ["SQL Server's index key", keysOfAtMost(1700), '1,700 bytes'],
  ],
  'unique keys of': [['a unique index on a prefix', collation(cutTo(767)), 'an index on a prefix']],
  'case or accents': [
    [
      'a collation without case',
      collation((text) => text.toLowerCase()),
      'a collation that ignores',
    ],
    [
      'a collation without accents',
      collation((text) => text.normalize('NFD').replace(/\p{M}/gu, '')),
      'a collation that ignores',
    ],
  ],
  'trailing spaces': [
    ['PAD SPACE', collation((text) => text.padEnd(9)), 'PAD SPACE'],
    ['a CHAR column', cells('text', (text) => text.replace(/ +$/, '')), 'as "a" in place of "a  "'],
  ],
  'characters of four bytes': [
    ['utf8mb3', cells('text', (text) => text.replace(/[^\0-\uffff]/gu, '?')), 'utf8mb3'],
    [
      'utf8mb4_general_ci',
      collation((text) => text.replace(/[^\0-\uffff]/gu, '\ufffd')),
      'all emoji are equal',
    ],
  ],
  'looks like a number': [
    [
      "SQLite's affinity",
      cells('text', (text) => (isNaN(text) ? text : String(Number(text)))),
      'as "1000" in place of "1e3"',
    ],
    [
      'a driver that parses dates',
      cellsRead('text', (text) => (/^\d{4}-/.test(text) ? new Date(text) : text)),
      'a driver that parses',
    ],
  ],
  'empty text': [
    ["Oracle's empty text", cellsRead('text', (text) => text || null), 'as null in place of ""'],
  ],
  'integers up to': [
    ['INT', cells('integer', (value) => Math.min(value, INT_MAX)), 'as 2147483647 in place of'],
    ['UNSIGNED', cells('integer', (value) => Math.max(value, 0)), 'as 0 in place of -1'],
    ['BIGINT as text', cellsRead('integer', String), 'BIGINT as text'],
  ],
  'reals with': [
    ['FLOAT', cells('real', Math.fround), 'FLOAT or REAL of 32 bits'],
    ['DECIMAL', cells('real', (value) => Number(value.toFixed(9))), 'DECIMAL'],
    ['15 digits', cellsRead('real', (value) => Number(value.toPrecision(15))), '15 digits'],
  ],
  'exact sums': [
    ['a sum of 32 bits', totals(({ count, sum }) => ({ count, sum: sum | 0 })), 'keeps 32 bits'],
    ['a sum as FLOAT', totals(({ count, sum }) => ({ count, sum: Math.fround(sum) })), 'FLOAT'],
  ],
  'ids up to': [
    [
      'SERIAL',
      written((rows) => rows.filter(({ id }) => !refuseOver(INT_MAX, id, 'as an id'))),
      'SERIAL',
    ],
    [
      'ids of 15 digits',
      answers(['find'], (rows) =>
        rows.map((row) => ({ ...row, id: Number(row.id.toPrecision(15)) })),
      ),
      'gave the id',
    ],
    [
      'a sequence apart from the ids',
      calls(() => ({ reserveIds: async () => [1, 2] })),
      'a sequence that a given id does not move',
    ],
  ],
  'rows in one reserveIds': [
    ["DynamoDB's batch of writes", firstOnly('insert', 25), 'gave 25 of 2,000 rows'],
    ["Firestore's transaction", transactionsOfAtMost(500), "Firestore's 500 writes"],
    ['an update of the first 1,000', firstOnly('update', 1000), 'after an update'],
    ['a delete of the first 1,000', firstOnly('delete', 1000), 'after a delete gave 1,000'],
  ],
  'values in the list': [
    ["Firestore's in", listsOfAtMost(30), "Firestore's 30"],
    ["Oracle's list", listsOfAtMost(1000), "Oracle's 1,000"],
    ["SQL Server's parameters", listsOfAtMost(2100), "SQL Server's 2,100"],
    ["SQLite's parameters", listsOfAtMost(32_766), "SQLite's 32,766"],
    ["Postgres's parameters", listsOfAtMost(65_535), "Postgres's 65,535"],
    ['a list that is cut', lists((values) => values.slice(0, 70_000)), 'gave 2 of 3 rows'],
    [
      'a list sent in pieces, each with its own order and limit',
      calls((tx) => ({
        async find(table, { equal: [values], ...query }) {
          const pieces = [values.slice(0, 60_000), values.slice(60_000)]
          return (
            await Promise.all(pieces.map((piece) => tx.find(table, { ...query, equal: [piece] })))
          ).flat()
        },
      })),
      'find gave the id',
    ],
  ],
  'a get that finds': [
    ["DynamoDB's batch of reads", pagesOf(100, ['get']), 'gave 100 of 10,001 rows'],
    ["Elasticsearch's window", pagesOf(10_000, ['get']), 'gave 10,000 of'],
  ],
  'rows in one transaction': [
    [
      "PostgREST's 1,000 rows",
      answers(['find'], (rows, _, { limit }) => rows.slice(0, limit ?? 1000)),
      'with no limit gave 1,000 of 100,000 rows',
    ],
    [
      'a highest limit',
      answers(['find'], (rows, _, { limit }) => rows.slice(0, limit && 65_535)),
      'with a limit gave 65,535 of',
    ],
    ["DynamoDB's page", pagesOfBytes(MIB), 'page of 1 MB'],
    [
      'a count that stops at 10,000',
      totals(({ count, sum }) => ({ count: Math.min(count, 10_000), sum })),
      'counted 10,000 rows',
    ],
    ['10,000 writes in a transaction', transactionsOfAtMost(10_000), 'the writes of a transaction'],
  ],
  'short or common': [
    ['stop words', onlyWords((word) => !['the', 'about'].includes(word)), 'a search for "the"'],
    ['a least length of words', onlyWords((word) => word.length >= 3), 'a search for "ab"'],
    [
      'stems',
      searches(({ words }) => ({ words: words.map((word) => word.replace(/(?<=\w)s$/, '')) })),
      'a search for "plans"',
    ],
  ],
  'a search word of': [
    [
      "MySQL's longest word",
      searches(({ words }) => ({ words: words.map(cutTo(84)) })),
      'word of 84',
    ],
  ],
  'words in a search': [
    ['32 terms', searches(({ words }) => ({ words: words.slice(0, 32) })), 'the terms of a query'],
  ],
  'through all of a text': [
    ['folded text in a TEXT column', indexedUpTo(65_535), 'a shorter column for the folded text'],
    ["Postgres's tsvector", indexedUpTo(MIB), 'tsvector'],
  ],
  'in the answer of a search': [
    ['the best 1,000 hits', pagesOf(1000, ['search']), 'gave 1,000 of 2,000 rows'],
    [
      'a filter of 1,000 values',
      searches(({ where }) => ({ where: where && { rank: where.rank.slice(0, 1000) } })),
      'with a filter gave 0',
    ],
  ],
  'columns in a table': [
    [
      "DynamoDB's local indexes",
      eachTable(({ indexes }) => refuseOver(5, Object.keys(indexes).length, 'indexes')),
      '5 local indexes',
    ],
  ],
  'names of': [
    [
      "Oracle's names of 30 bytes",
      indexNames((table, index) => `${table}_${index}`, 30),
      "Oracle's 30",
    ],
    [
      "Postgres's names of 63 bytes",
      indexNames((table, index) => `pleach_${table}_index_by_${index}`, 63),
      "Postgres's 63",
    ],
    ['index names that all tables share', indexNames((_, index) => index), 'two tables share'],
  ],
  'reserved words': [
    [
      'names without quotes',
      eachTable(({ columns }) => {
        if ('trigger' in columns) throw new Error('Syntax error near "trigger"')
      }),
      'not quoted',
    ],
  ],
}

const NEEDS = Object.values(STORE_CASES)
  .flat()
  .filter(({ name }) => name.startsWith('it takes '))

function run(storeCase, ...limits) {
  const store = limitedStore(...limits)
  return runCase(storeCase, { connect: () => store })
}

describe.each(Object.entries(LIMITS))('the case on "%s"', (part, limits) => {
  const storeCase = NEEDS.find(({ name }) => name.includes(part))

  test.each(limits)('catches %s, and names it', async (_, limit, says) => {
    const failure = await run(storeCase, limit).catch((error) => error)
    expect(failure?.message).toContain(storeCase.name.replace('it takes', 'pleach needs'))
    expect(failure.message).toContain(says)
    expect(failure.cause, 'A slip in the limit itself').not.toBeInstanceOf(TypeError)
  })
})

test('every case on a limit has a store that it catches', () => {
  const caught = Object.keys(LIMITS).map((part) => NEEDS.find(({ name }) => name.includes(part)))
  expect(NEEDS.filter((one) => !caught.includes(one)).map(({ name }) => name)).toEqual([])
})

const TABLES_AS_STATED = eachTable(({ name, columns, indexes }) => {
  refuseOver(SIZES.columns, Object.keys(columns).length, `columns in ${name}`)
  refuseOver(SIZES.indexes, Object.keys(indexes).length, `indexes in ${name}`)
  for (const index of Object.values(indexes))
    refuseOver(SIZES.indexColumns, index.columns.length, `columns in an index of ${name}`)
  for (const one of [name, ...Object.keys(columns), ...Object.keys(indexes)])
    refuseOver(SIZES.nameChars, one.length, `characters in ${one}`)
})

test('a store that takes the stated sizes and no more passes', async () => {
  const limits = [
    TABLES_AS_STATED,
    cells('bytes', cutTo(SIZES.cellBytes)),
    cells('text', (text) => (bytesIn(text) > SIZES.textBytes ? '' : text)),
    rowsOfAtMost(SIZES.rowBytes + 8),
    keysOfAtMost(SIZES.keyBytes),
    ...['insert', 'update', 'delete'].map((method) => firstOnly(method, SIZES.batch)),
    transactionsOfAtMost(SIZES.rows),
    listsOfAtMost(SIZES.rows),
    pagesOf(SIZES.rows),
    pagesOf(SIZES.batch, ['search']),
    searches(({ words }) => ({
      words: words.slice(0, SIZES.words).map((word) => word.slice(0, SIZES.wordChars)),
    })),
  ]
  for (const storeCase of NEEDS) await expect(run(storeCase, ...limits)).resolves.toBeUndefined()
})

test("pleach's own tables keep within the stated sizes", async () => {
  const opening = openWorkspace({ store: limitedStore(TABLES_AS_STATED) })
  await expect(opening.then((workspace) => workspace.close())).resolves.toBeUndefined()
})

test.each(['src/ports/store.ts', 'docs/adapters.md'])('%s states each size', (file) => {
  const numbers = readFileSync(file, 'utf8').match(/\d+(,\d{3})*/g)
  expect(numbers).toEqual(expect.arrayContaining(Object.values(SIZES).map(formatNumber)))
})
