import type { SkillSummary } from '../../ports/index.js'
import { DEFAULT_SIMILARITY_THRESHOLD } from './constants.js'

/** Character pairs are noisy on long text, so rare words give a second opinion from this score on. */
const LIKELY_DUPLICATE = 0.3
const CODE_POINTS = 0x110000

export interface Neighbours {
  /** By `jaccard2Gram`, most alike first. */
  readonly similar: string[]
  /** By the cosine of IDF-weighted words, most alike first. */
  readonly likely: string[]
}

/** The share of adjacent character pairs that two texts have in common, from 0 to 1. */
export function jaccard2Gram(a: string, b: string): number {
  const [left, right] = [flatten(a), flatten(b)]
  return left === right ? 1 : overlap(pairsOf(left), pairsOf(right))
}

/** Some skills' descriptions, made ready to be compared with many drafts. */
export class NoveltyIndex {
  private readonly entries: { name: string; text: string; pairs: Set<number>; words: Set<string> }[]
  private readonly frequency = new Map<string, number>()

  constructor(skills: readonly SkillSummary[]) {
    this.entries = skills.map(({ name, description }) => {
      const text = flatten(description)
      return { name, text, pairs: pairsOf(text), words: wordsOf(text) }
    })
    for (const { words } of this.entries) {
      for (const word of words) this.frequency.set(word, (this.frequency.get(word) ?? 0) + 1)
    }
  }

  neighboursOf(description: string, threshold = DEFAULT_SIMILARITY_THRESHOLD): Neighbours {
    const text = flatten(description)
    const [pairs, words] = [pairsOf(text), wordsOf(text)]
    const length = Math.sqrt(this.weigh(words))

    const scored = this.entries.map((entry) => {
      const shared = this.weigh([...words].filter((word) => entry.words.has(word)))
      return {
        name: entry.name,
        pairs: entry.text === text ? 1 : overlap(pairs, entry.pairs),
        words: shared && shared / (length * Math.sqrt(this.weigh(entry.words))),
      }
    })
    const ranked = (by: 'pairs' | 'words', least: number) =>
      scored
        .filter((one) => one[by] >= least)
        .sort((a, b) => b[by] - a[by])
        .map(({ name }) => name)
    return { similar: ranked('pairs', threshold), likely: ranked('words', LIKELY_DUPLICATE) }
  }

  /** The sum of the squared weights of the words. */
  private weigh(words: Iterable<string>): number {
    let sum = 0
    for (const word of words)
      sum += (1 + Math.log((this.entries.length + 1) / ((this.frequency.get(word) ?? 0) + 1))) ** 2
    return sum
  }
}

function flatten(text: string): string {
  return text.toLowerCase().replaceAll('ς', 'σ').replace(/\s+/g, ' ').trim()
}

function pairsOf(text: string): Set<number> {
  const pairs = new Set<number>()
  let previous = -1
  for (const character of text) {
    const point = character.codePointAt(0) ?? 0
    if (previous >= 0) pairs.add(previous * CODE_POINTS + point)
    previous = point
  }
  return pairs
}

function wordsOf(text: string): Set<string> {
  return new Set(text.match(/[\p{L}\p{M}\p{N}]+/gu))
}

function overlap(a: ReadonlySet<number>, b: ReadonlySet<number>): number {
  let shared = 0
  for (const pair of a) if (b.has(pair)) shared += 1
  return shared && shared / (a.size + b.size - shared)
}
