import assert from 'node:assert/strict'
import type { Search, Store } from '../../ports/index.js'
import { abandon, note, NOTES, nth, seed } from './fixtures.js'
import { rule, type StoreCase } from './rig.js'

export async function textsWith(store: Store, ...words: string[]): Promise<unknown[]> {
  const rows = await store.read((tx) => tx.search(NOTES, { words, limit: 100 }))
  return rows.map((row) => row.text)
}

/** Each text comes with the words that find it and none of the others. */
function finds(name: string, wordsByText: Record<string, string[]>): StoreCase {
  return rule(name, async (store) => {
    await seed(
      store,
      NOTES,
      Object.keys(wordsByText).map((text) => note(text)),
    )
    for (const [text, words] of Object.entries(wordsByText)) {
      for (const word of words) {
        assert.deepEqual({ word, found: await textsWith(store, word) }, { word, found: [text] })
      }
    }
  })
}

export const SEARCH_CASES: readonly StoreCase[] = [
  finds('search finds a part of a word, however short, in any script', {
    deployment: ['ploy', 'oy', 'y', 'deployment'],
    '회의록을 정리': ['의록을', '회의', '록'],
    東京都の天気: ['京都の', '天気', '東'],
    مرحبا: ['رحب', 'ح'],
    '🎉🚀🌱': ['🚀', '🚀🌱', '🎉🚀🌱'],
    '': [],
  }),

  finds('search finds a part that spans scripts, punctuation or a control character', {
    v2日本go: ['2日', 'v2日本', '本g', '日本go'],
    'c++ #1': ['++', '#1', '+ #'],
    'qz\u0001x\u00a0é': ['qz', 'z\u0001x', '\u0001', 'x\u00a0é'],
  }),

  finds('search ignores case and normal form, but not accents', {
    'Cafe\u0301': ['CAFÉ', 'é', 'fe\u0301'],
    cafe: ['CAFE'],
    Straße: ['STRASSE', 'ß'],
    ПРИВЕТ: ['привет', 'и'],
    ΟΔΟΣΗΜΑ: ['οδος', 'ΟΔΟΣ'],
    한글: ['한글'.normalize('NFD')],
  }),

  finds('wildcards, quotes and operators are plain text', {
    '100% sure': ['%', '0% s'],
    a_b: ['_', 'a_b'],
    'say "hi"': ['"', '"hi"'],
    "it's": ["'", "t's"],
    'c:\\tmp': ['\\', ':\\t'],
    'x OR y': ['OR', 'x OR y'],
    'NEAR(p*) -^q': ['NEAR(', '*', 'p*)', '-^q'],
    'axb 1000 s hi x y': [],
  }),

  rule('a row has to hold every word, each in one piece', async (store) => {
    const long = Array.from({ length: 90 }, (_, at) => at).join('-')
    await seed(
      store,
      NOTES,
      ['red fox', 'red hen', 'abc bcd', long].map((text) => note(text)),
    )
    assert.deepEqual(await textsWith(store, 'fox', 'red'), ['red fox'])
    assert.deepEqual(await textsWith(store, 'red', 'n'), ['red hen'])
    assert.deepEqual(await textsWith(store, 'abcd'), [])
    assert.deepEqual(await textsWith(store, long), [long])
    assert.equal((await textsWith(store)).length, 4)
  }),

  rule('the filter and the keyset of a search come before its limit', async (store) => {
    const notes = Array.from({ length: 12 }, (_, at) =>
      note(at % 4 ? 'match' : 'other', { rank: at % 3, check: at % 2 === 1 }),
    )
    const rows = await seed(store, NOTES, notes)
    const filters: NonNullable<Search['where']>[] = [
      {},
      { rank: [] },
      { rank: [1] },
      { rank: [2, 0], check: [true] },
    ]

    for (const where of filters) {
      const matches = rows.filter(
        (row) =>
          row.text === 'match' &&
          Object.entries(where).every(([column, keys]) => keys.some((key) => key === row[column])),
      )
      for (const after of [undefined, nth(rows, 5).id]) {
        for (const descending of [false, true]) {
          const rest = matches.filter(({ id }) => !after || (descending ? id < after : id > after))
          if (descending) rest.reverse()
          for (const [word, limit] of [
            ['match', 2],
            ['m', 2],
            ['match', 0],
            ['match', 99],
          ] as const) {
            const search = { words: [word], where, after, descending, limit }
            const found = await store.read((tx) => tx.search(NOTES, search))
            assert.deepEqual({ search, found }, { search, found: rest.slice(0, limit) })
          }
        }
      }
    }
  }),

  rule('search follows updates and deletes, but not those that were rolled back', async (store) => {
    const rows = await seed(
      store,
      NOTES,
      ['old one', 'old two', 'old three'].map((text) => note(text)),
    )
    await store.write(async (tx) => {
      await tx.update(NOTES, [
        { id: nth(rows).id, text: 'new one' },
        { id: nth(rows, 2).id, rank: 1 },
      ])
      await tx.delete(NOTES, [nth(rows, 1).id])
    })
    await abandon(store, async (tx) => {
      await tx.update(NOTES, [{ id: nth(rows).id, text: 'old again' }])
      await tx.delete(NOTES, [nth(rows, 2).id])
      await tx.insert(NOTES, [note('new four')])
    })
    assert.deepEqual(await textsWith(store, 'old'), ['old three'])
    assert.deepEqual(await textsWith(store, 'new'), ['new one'])
  }),
]
