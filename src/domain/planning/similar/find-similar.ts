import { chunks, type Scope } from '../../core/index.js'
import {
  type Creative,
  creatives,
  descriptions,
  type Seen,
  smallReach,
  titleOf,
} from '../../tree/index.js'
import { seeInUse } from '../browse/scan.js'
import { type Measure, measureFrom } from './likeness.js'
import { type Terms, termsOf } from './terms.js'

// Each part reads a fixed number of rows, whatever the tree holds.
const ROWS_PER_SEARCH = 40
/** How many words get a search of their own, beside the two halves of the title. */
const SINGLE_WORDS = 8
/** How many of the open tasks that changed last are compared, whatever their words. */
const LATEST = 100

/** More than these in one search would only make a rewording miss. */
const WORDS_PER_HALF = 2

export interface Similar extends Seen {
  readonly score: number
}

/** The open tasks whose titles are like the first line of a text, the most alike first. */
export async function findSimilar(scope: Scope, text: string): Promise<Similar[]> {
  const own = termsOf(titleOf(text))
  if (own.words.size === 0) return []

  const measure = measureFrom(own)
  const close = new Map<number, Creative>()
  for await (const rows of candidates(scope, own, measure)) {
    for (const row of rows)
      if (row.state !== 'closed' && measure.isClose(row.title)) close.set(row.id, row)
  }

  // Only what the caller may read decides which words are rare.
  const seen = await seeInUse(scope, [...close.values()])
  const scores = measure.score(seen.map(({ node }) => node.title))
  return seen
    .map((one) => ({ ...one, score: scores.get(one.node.title) ?? 0 }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || b.node.id - a.node.id)
}

async function* candidates(
  scope: Scope,
  own: Terms,
  { isClose }: Measure,
): AsyncGenerator<Creative[]> {
  const reach = await smallReach(scope)
  if (reach) return yield reach

  const { tx } = scope
  const met = new Set<number>()
  for (const words of searchesFor(own)) {
    const found = await descriptions.search(tx, { words, descending: true, limit: ROWS_PER_SEARCH })
    const ids = found
      .filter(({ id, text }) => !met.has(id) && isClose(titleOf(text)))
      .map(({ id }) => id)
    for (const { id } of found) met.add(id)
    yield await creatives.get(tx, ids)
  }

  for (const state of ['workable', 'waiting']) {
    const leaves = { index: 'recent', equal: [state, 0], descending: true } as const
    yield await creatives.find(tx, { ...leaves, limit: LATEST })
  }
}

/** A title that lacks one of the words still holds all of the other half. */
function searchesFor({ probes }: Terms): string[][] {
  const halves = [...chunks(probes, Math.max(WORDS_PER_HALF, Math.ceil(probes.length / 2)))]
  const singles = probes.length > 1 ? longest(probes, SINGLE_WORDS) : []
  return [...halves.map((half) => longest(half, WORDS_PER_HALF)), ...singles.map((word) => [word])]
}

/** A long word is more often a rare one. */
function longest(words: readonly string[], count: number): string[] {
  return words.toSorted((a, b) => b.length - a.length).slice(0, count)
}
