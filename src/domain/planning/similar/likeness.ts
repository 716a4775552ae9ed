import { common, unique, wordScores } from '../../core/index.js'
import { type Terms, termsOf } from './terms.js'

/** The least cosine of two titles, with all words alike and with the rare ones weighing more. */
const LEAST_OVERLAP = 0.6
const LEAST_SCORE = 0.55

/** Compares titles with one title, and reads each of them once. */
export interface Measure {
  /** Whether a title is worth loading its task for. */
  readonly isClose: (title: string) => boolean
  /**
   * Those of the close titles that are alike, each with a score up to 1. Words that many of them
   * share count for little, so a family of tasks from one pattern is no heap of repeats.
   */
  readonly score: (titles: readonly string[]) => Map<string, number>
}

export function measureFrom(own: Terms): Measure {
  const read = new Map<string, Terms>()
  const terms = (title: string): Terms => {
    const known = read.get(title) ?? termsOf(title)
    read.set(title, known)
    return known
  }

  return {
    isClose: (title) => overlap(own, terms(title)),
    score(titles) {
      const distinct = unique(titles)
      const scores = wordScores(
        own.words,
        distinct.map((title) => terms(title).words),
      )
      const scored = distinct.map((title, at) => [title, scores[at] ?? 0] as const)
      return new Map(scored.filter(([, score]) => score >= LEAST_SCORE))
    },
  }
}

function overlap(a: Terms, b: Terms): boolean {
  const shared = common(a.words, b.words).length
  return shared / Math.sqrt(a.words.size * b.words.size) >= LEAST_OVERLAP && !areNumberedApart(a, b)
}

/** As `Step 1` and `Step 2` are: each has a number that the other lacks. */
export function areNumberedApart({ numbering: a }: Terms, { numbering: b }: Terms): boolean {
  return common(a, b).length < Math.min(a.size, b.size)
}
