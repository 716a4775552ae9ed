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

/** How hard to look. Each part reads a fixed number of rows, whatever the tree holds. */
export interface Effort {
  /** How many words get a search of their own, beside the two halves of the title. */
  readonly singleWords: number
  readonly rowsPerSearch: number
  /** How many of the open tasks that changed last are compared, whatever their words. */
  readonly latest: number
  /** It looks no further once a search has brought something close. */
  readonly stopsAtFirst: boolean
}

/** For every create, whose time it adds to. */
export const GLANCE: Effort = { singleWords: 0, rowsPerSearch: 4, latest: 0, stopsAtFirst: true }
export const THOROUGH: Effort = {
  singleWords: 8,
  rowsPerSearch: 40,
  latest: 100,
  stopsAtFirst: false,
}

/** More than these in one search would only make a rewording miss. */
const WORDS_PER_HALF = 2

export interface Similar extends Seen {
  readonly score: number
}

/** The open tasks whose titles are like the first line of a text, the most alike first. */
export async function findSimilar(scope: Scope, text: string, effort: Effort): Promise<Similar[]> {
  const own = termsOf(titleOf(text))
  if (own.words.size === 0) return []

  const measure = measureFrom(own)
  const close = new Map<number, Creative>()
  for await (const rows of candidates(scope, own, measure, effort)) {
    for (const row of rows)
      if (row.state !== 'closed' && measure.isClose(row.title)) close.set(row.id, row)
    if (effort.stopsAtFirst && close.size > 0) break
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
  effort: Effort,
): AsyncGenerator<Creative[]> {
  const reach = await smallReach(scope)
  if (reach) return yield reach

  const { tx } = scope
  const met = new Set<number>()
  for (const words of searchesFor(own, effort)) {
    const limit = effort.rowsPerSearch
    const found = await descriptions.search(tx, { words, descending: true, limit })
    const ids = found
      .filter(({ id, text }) => !met.has(id) && isClose(titleOf(text)))
      .map(({ id }) => id)
    for (const { id } of found) met.add(id)
    yield await creatives.get(tx, ids)
  }

  for (const state of effort.latest > 0 ? ['workable', 'waiting'] : []) {
    const leaves = { index: 'recent', equal: [state, 0], descending: true } as const
    yield await creatives.find(tx, { ...leaves, limit: effort.latest })
  }
}

/** A title that lacks one of the words still holds all of the other half. */
function searchesFor({ probes }: Terms, { singleWords }: Effort): string[][] {
  const halves = [...chunks(probes, Math.max(WORDS_PER_HALF, Math.ceil(probes.length / 2)))]
  const singles = probes.length > 1 ? longest(probes, singleWords) : []
  return [...halves.map((half) => longest(half, WORDS_PER_HALF)), ...singles.map((word) => [word])]
}

/** A long word is more often a rare one. */
function longest(words: readonly string[], count: number): string[] {
  return words.toSorted((a, b) => b.length - a.length).slice(0, count)
}
