import type { SkillSummary } from '../../ports/index.js'
import { DEFAULT_SIMILARITY_THRESHOLD } from './constants.js'

/** Character pairs are noisy on long text, so rare words give a second opinion from this score on. */
const LIKELY_DUPLICATE = 0.3
const CODE_POINTS = 0x110000
const ASCII = 128
const SLOTS = 2 ** 14
const WORD_CHARACTER = /[\p{L}\p{M}\p{N}]/u
const ASCII_WORD = new Uint8Array(ASCII).map((_, point) => Number(isWordCharacter(point)))

export interface Neighbours {
  /** By `jaccard2Gram`, most alike first. */
  readonly similar: string[]
  /** By the cosine of IDF-weighted words, most alike first. */
  readonly likely: string[]
}

/** The share of adjacent character pairs that two texts have in common, from 0 to 1. */
export function jaccard2Gram(a: string, b: string): number {
  const [left, right] = [flatten(a), flatten(b)]
  return left === right ? 1 : new Pairs(left).overlap(right)
}

/** Some skills' descriptions, made ready to be compared with many drafts. */
export class NoveltyIndex {
  private readonly entries: { name: string; text: string; words: number[] }[]
  private readonly vocabulary = new Vocabulary()
  /** By word, how many descriptions have it. */
  private readonly frequency: number[] = []

  constructor(skills: readonly SkillSummary[]) {
    this.entries = skills.map(({ name, description }) => {
      const text = flatten(description)
      const words = this.vocabulary.wordsOf(text)
      for (const word of words) this.frequency[word] = (this.frequency[word] ?? 0) + 1
      return { name, text, words }
    })
  }

  neighboursOf(description: string, threshold = DEFAULT_SIMILARITY_THRESHOLD): Neighbours {
    const text = flatten(description)
    const pairs = new Pairs(text)
    const cosine = this.cosineWith(this.vocabulary.wordsOf(text))

    const scored = this.entries.map((entry) => ({
      name: entry.name,
      pairs: entry.text === text ? 1 : pairs.overlap(entry.text),
      words: cosine(entry.words),
    }))
    const ranked = (by: 'pairs' | 'words', least: number) =>
      scored
        .filter((one) => one[by] >= least)
        .sort((a, b) => b[by] - a[by])
        .map(({ name }) => name)
    return { similar: ranked('pairs', threshold), likely: ranked('words', LIKELY_DUPLICATE) }
  }

  private cosineWith(own: readonly number[]): (other: readonly number[]) => number {
    const squares = new Float64Array(this.vocabulary.size).map(
      (_, word) =>
        (1 + Math.log((this.entries.length + 1) / ((this.frequency[word] ?? 0) + 1))) ** 2,
    )
    const ownSquares = new Float64Array(squares.length)
    for (const word of own) ownSquares[word] = squares[word] ?? 0
    const ownSum = ownSquares.reduce((sum, square) => sum + square, 0)

    return (other) => {
      let shared = 0
      let sum = 0
      for (const word of other) {
        shared += ownSquares[word] ?? 0
        sum += squares[word] ?? 0
      }
      return shared && shared / Math.sqrt(ownSum * sum)
    }
  }
}

function flatten(text: string): string {
  if (/^[ -~]*$/.test(text) && !text.includes('  ')) return text.toLowerCase().trim()
  return text
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replace(/\s\s+|[^\S ]/g, ' ')
    .trim()
}

/**
 * The character pairs of one text. Each pair is marked with the last text that had it, since a
 * set for each of many texts costs ten times as much.
 */
class Pairs {
  private readonly own = new Uint8Array(ASCII * ASCII)
  private readonly lastSeen = new Int32Array(ASCII * ASCII)
  private readonly ownWide = new Set<number>()
  private readonly size: number
  private round = 0

  constructor(text: string) {
    const points = Array.from(text, (character) => character.codePointAt(0) ?? 0)
    let size = 0
    for (const [at, point] of points.slice(1).entries()) {
      const previous = points[at] ?? 0
      if ((previous | point) >= ASCII) this.ownWide.add(previous * CODE_POINTS + point)
      else if (!this.own[previous * ASCII + point]) {
        this.own[previous * ASCII + point] = 1
        size += 1
      }
    }
    this.size = size + this.ownWide.size
  }

  overlap(text: string): number {
    const { own, lastSeen } = this
    const round = ++this.round
    let wide: Set<number> | undefined
    let size = 0
    let shared = 0
    let previous = text.codePointAt(0) ?? 0
    for (let at = previous > 0xffff ? 2 : 1; at < text.length; at++) {
      let point = text.charCodeAt(at)
      if ((previous | point) < ASCII) {
        const pair = previous * ASCII + point
        const isNew = Number(lastSeen[pair] !== round)
        lastSeen[pair] = round
        size += isNew
        shared += isNew & (own[pair] ?? 0)
      } else {
        point = text.codePointAt(at) ?? 0
        if (point > 0xffff) at++
        wide ??= new Set()
        wide.add(previous * CODE_POINTS + point)
      }
      previous = point
    }
    if (wide) {
      size += wide.size
      for (const pair of wide) if (this.ownWide.has(pair)) shared += 1
    }
    return shared && shared / (this.size + size - shared)
  }
}

/** Numbers words by a hash, which spares a string for each. A rare clash only nudges a score. */
class Vocabulary {
  private readonly numbers = new Map<number, number>()
  /** The last hash and its number for each slot: far quicker to ask than the map. */
  private readonly recentHashes = new Int32Array(SLOTS)
  private readonly recentNumbers = new Int32Array(SLOTS)
  private readonly lastSeen: number[] = []
  private readonly found: number[] = []
  private round = 0

  get size(): number {
    return this.numbers.size
  }

  /** The distinct words of a flattened text. */
  wordsOf(text: string): number[] {
    const { recentHashes, recentNumbers, lastSeen, found } = this
    const round = ++this.round
    let count = 0
    let hash = 0
    for (let at = 0; at <= text.length; at++) {
      let point = at < text.length ? text.charCodeAt(at) : 0
      if (point >= ASCII) {
        point = text.codePointAt(at) ?? 0
        if (point > 0xffff) at++
      }
      if (point < ASCII ? ASCII_WORD[point] === 1 : isWordCharacter(point))
        hash = Math.imul(hash ^ point, 0x01000193)
      else if (hash !== 0) {
        const slot = (hash >>> 12) & (SLOTS - 1)
        if (recentHashes[slot] !== hash) {
          recentHashes[slot] = hash
          recentNumbers[slot] = this.numberOf(hash)
        }
        const word = recentNumbers[slot] ?? 0
        found[count] = word
        count += Number(lastSeen[word] !== round)
        lastSeen[word] = round
        hash = 0
      }
    }
    return found.slice(0, count)
  }

  private numberOf(hash: number): number {
    const known = this.numbers.get(hash)
    if (known !== undefined) return known
    this.numbers.set(hash, this.lastSeen.length)
    return this.lastSeen.push(0) - 1
  }
}

function isWordCharacter(point: number): boolean {
  return WORD_CHARACTER.test(String.fromCodePoint(point))
}
