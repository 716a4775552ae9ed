import { common, editDistance, pairScorer, wordScorer } from '../../core/index.js'
import { areNumberedApart } from '../../planning/index.js'
import type { Entry, Wording } from './entry.js'

/** Titles of so few words are compared by their letters too, since one slip changes a whole word. */
const FEW_WORDS = 2
const ALIKE_LETTERS = 0.4
const SLIP = { shortest: 5, longest: 20 }
/** How many siblings on each side show whether an item is one of a family. */
const KIN = 4

/** From 0 to 1. */
export type Likeness = (a: Entry, b: Entry) => number

/** Words that many of these items have count for little. */
export function likenessAmong(entries: readonly Entry[]): Likeness {
  const score = wordScorer(entries.flatMap(({ wordings }) => wordings[0]?.terms.words ?? []))

  const compare = (a: Wording, b: Wording): number => {
    const words = score(a.terms.words, b.terms.words)
    const titles = Math.max(isExtended(a, b) ? (1 + 2 * words) / 3 : words, byLetters(a, b))
    if (a.wholeTerms === a.terms && b.wholeTerms === b.terms) return titles

    const wholes = score(a.wholeTerms.words, b.wholeTerms.words)
    return 0.8 * Math.max(titles, wholes) + 0.2 * Math.min(titles, wholes)
  }

  return (one, other) =>
    Math.max(0, ...one.wordings.flatMap((a) => other.wordings.map((b) => compare(a, b))))
}

/** How like an item is to siblings that are surely others, as the tasks from one pattern are. */
export function familyLikeness(entry: Entry, likenessOf: Likeness, isLine: boolean): number {
  const others = siblingsNear(entry).filter(({ partner }) => !isLine || partner)
  return Math.max(0, ...others.map((other) => likenessOf(entry, other)))
}

export function siblingsNear(entry: Entry): Entry[] {
  const near = entry.parent?.children.slice(Math.max(0, entry.rank - KIN), entry.rank + KIN + 1)
  return (near ?? []).filter((one) => one !== entry)
}

/** One title has all the words of the other. */
function isExtended({ terms: a }: Wording, { terms: b }: Wording): boolean {
  const fewest = Math.min(a.words.size, b.words.size)
  return fewest > 0 && common(a.words, b.words).length === fewest
}

function byLetters(a: Wording, b: Wording): number {
  const isShort = Math.max(a.terms.words.size, b.terms.words.size) <= FEW_WORDS
  if (!isShort || areNumberedApart(a.terms, b.terms)) return 0
  const length = Math.min(a.title.length, b.title.length)
  const mayBeSlip = length >= SLIP.shortest && length <= SLIP.longest
  if (mayBeSlip && editDistance(a.title, b.title) === 1) return 1 - 2 / length

  const share = pairScorer(a.title)(b.title)
  return share >= ALIKE_LETTERS ? share : 0
}
