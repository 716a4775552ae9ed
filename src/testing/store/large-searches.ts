import { formatNumber } from '../../domain/core/index.js'
import type { Row, Search, Store } from '../../ports/index.js'
import { note, NOTES, nth, seed } from './fixtures.js'
import { seedMany } from './many-rows.js'
import { assertRows, need, noisyText } from './needs.js'
import type { StoreCase } from './rig.js'
import { SIZES } from './sizes.js'

function search(store: Store, words: string[], rest?: Partial<Search>): Promise<Row[]> {
  return store.read((tx) => tx.search(NOTES, { words, limit: 9, ...rest }))
}

function seedTexts(store: Store, texts: readonly string[]): Promise<Row[]> {
  return seed(
    store,
    NOTES,
    texts.map((text) => note(text)),
  )
}

export const LARGE_SEARCH_CASES: readonly StoreCase[] = [
  need(
    {
      needs: 'search words that are short or common',
      suspects: "a full-text index, with its stop words, its stems and MySQL's least length of 3",
    },
    async (store) => {
      const rows = await seedTexts(store, ['the plans about a fox', 'plan: fox'])
      for (const word of ['the', 'about', 'ab', 's', 'plans'])
        assertRows(`a search for "${word}"`, await search(store, [word, 'fox']), rows.slice(0, 1))
    },
  ),

  need(
    {
      needs: `a search word of ${SIZES.wordChars} characters`,
      suspects: "MySQL's longest full-text word of 84, a limit on a LIKE pattern",
    },
    async (store) => {
      const start = noisyText(SIZES.wordChars - 1)
      const rows = await seedTexts(store, [`${start}a`, `${start}b`])
      assertRows('search', await search(store, [`${start}b`]), rows.slice(1))
    },
  ),

  need(
    {
      needs: `${SIZES.words} words in a search`,
      suspects: 'a limit on the terms of a query, on parameters or on the depth of an expression',
    },
    async (store) => {
      const words = Array.from({ length: SIZES.words }, (_, at) =>
        String.fromCodePoint(0x4e00 + at),
      )
      const texts = [words, words.slice(1), words.slice(0, -1)].map((held) => held.join(' '))
      const rows = await seedTexts(store, texts)
      assertRows('search', await search(store, words), rows.slice(0, 1))
    },
  ),

  need(
    {
      needs: `a search through all of a text of ${formatNumber(SIZES.searchedChars)} characters`,
      suspects:
        "an index of the start alone, a shorter column for the folded text, Postgres's tsvector",
    },
    async (store) => {
      const textEndingIn = (end: string) =>
        'Opening '.padEnd(SIZES.searchedChars - end.length, '회의록을정리 ') + end
      const rows = await seedTexts(store, [textEndingIn('Größe'), 'Opening'])
      assertRows('search', await search(store, ['GRÖSSE', 'opening']), rows.slice(0, 1))

      const changed = [{ id: nth(rows, 1).id, text: textEndingIn('Finale') }]
      await store.write((tx) => tx.update(NOTES, changed))
      assertRows('search after an update', await search(store, ['finale']), changed)
    },
  ),

  need(
    {
      needs: `${formatNumber(SIZES.batch)} rows in the answer of a search, and as many values in its filter`,
      suspects: 'a search engine that gives its best 1,000 hits, a filter that comes after them',
    },
    async (store) => {
      const limit = SIZES.batch
      const notes = Array.from({ length: limit + 100 }, (_, rank) => note('match', { rank }))
      const rows = await seedMany(store, NOTES, notes)
      assertRows('search', await search(store, ['match'], { limit }), rows.slice(0, limit))

      const after = nth(rows, -2).id
      assertRows('search after an id', await search(store, ['match'], { after }), rows.slice(-1))

      const rank = Array.from({ length: limit }, (_, at) => 2 * limit - at + 98)
      const filtered = await search(store, ['match'], { where: { rank } })
      assertRows('search with a filter', filtered, rows.slice(-1))
    },
  ),
]
