import type { SkillSummary } from '../../ports/index.js'
import { ASCII, AsciiReader } from './ascii-reader.js'
import { DEFAULT_SIMILARITY_THRESHOLD } from './constants.js'
import { mostWordsIn, Vocabulary } from './vocabulary.js'

/** Character pairs are noisy on long text, so rare words give a second opinion from this score on. */
const LIKELY_DUPLICATE = 0.3
const CODE_POINTS = 0x110000
/** More than all the pairs that two ASCII texts can share. */
const UNEVEN = ASCII * ASCII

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
  private readonly entries: { name: string; text: string; start: number; end: number }[]
  private readonly vocabulary = new Vocabulary()
  /** The words of every entry in a row, since a list for each keeps the collector busy. */
  private words = new Int32Array(0)
  /** By word, how many descriptions have it. */
  private readonly frequency: Int32Array

  constructor(skills: readonly SkillSummary[]) {
    let end = 0
    this.entries = skills.map(({ name, description }) => {
      const text = fold(description)
      const start = end
      this.makeRoom(start + mostWordsIn(text))
      end = this.vocabulary.writeWords(text, this.words, start)
      return { name, text, start, end }
    })
    this.frequency = tally(this.words.subarray(0, end), this.vocabulary.size)
  }

  neighboursOf(description: string, threshold = DEFAULT_SIMILARITY_THRESHOLD): Neighbours {
    const text = flatten(description)
    const pairs = new Pairs(text)
    const own = new Int32Array(mostWordsIn(text))
    const cosine = this.cosineWith(own.subarray(0, this.vocabulary.writeWords(text, own, 0)))

    const similar = new Ranking()
    const likely = new Ranking()
    for (const { name, text: other, start, end } of this.entries) {
      const byPairs = other === text ? 1 : pairs.overlap(other)
      if (byPairs >= threshold) similar.add(name, byPairs)
      const byWords = cosine(start, end)
      if (byWords >= LIKELY_DUPLICATE) likely.add(name, byWords)
    }
    return { similar: similar.names(), likely: likely.names() }
  }

  private makeRoom(length: number): void {
    if (length <= this.words.length) return
    const grown = new Int32Array(length * 2)
    grown.set(this.words)
    this.words = grown
  }

  private cosineWith(own: Int32Array): (start: number, end: number) => number {
    const { words } = this
    const squares = new Float64Array(this.vocabulary.size).map(
      (_, word) =>
        (1 + Math.log((this.entries.length + 1) / ((this.frequency[word] ?? 0) + 1))) ** 2,
    )
    const ownSquares = new Float64Array(squares.length)
    for (const word of own) ownSquares[word] = squares[word] ?? 0
    const ownSum = ownSquares.reduce((sum, square) => sum + square, 0)

    return (start, end) => {
      let shared = 0
      let sum = 0
      for (let at = start; at < end; at++) {
        const word = words[at] ?? 0
        shared += ownSquares[word] ?? 0
        sum += squares[word] ?? 0
      }
      return shared && shared / Math.sqrt(ownSum * sum)
    }
  }
}

let latest: { skills: readonly SkillSummary[]; index: NoveltyIndex } | undefined

/** Skills change seldom, so the index of the last draft mostly serves the next. */
export function indexOf(skills: readonly SkillSummary[]): NoveltyIndex {
  const isSame = (known: SkillSummary, at: number) =>
    known.name === skills[at]?.name && known.description === skills[at].description
  if (latest?.skills.length !== skills.length || !latest.skills.every(isSame)) {
    latest = {
      skills: skills.map(({ name, description }) => ({ name, description })),
      index: new NoveltyIndex(skills),
    }
  }
  return latest.index
}

function tally(words: Int32Array, size: number): Int32Array {
  const counts = new Int32Array(size)
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? 0
    counts[word] = (counts[word] ?? 0) + 1
  }
  return counts
}

/** Many names share a score, so only the scores are sorted. */
class Ranking {
  private readonly byScore = new Map<number, string[]>()

  add(name: string, score: number): void {
    const tied = this.byScore.get(score)
    if (tied) tied.push(name)
    else this.byScore.set(score, [name])
  }

  names(): string[] {
    const names: string[] = []
    for (const score of Float64Array.from(this.byScore.keys()).sort().reverse())
      for (const name of this.byScore.get(score) ?? []) names.push(name)
    return names
  }
}

/** Enough for words, and for the pairs of a text whose spacing is even. */
function fold(text: string): string {
  const lower = text.toLowerCase().trim()
  return lower.includes('ς') ? lower.replaceAll('ς', 'σ') : lower
}

function flatten(text: string): string {
  return fold(text).replace(/\s\s+|[^\S ]/g, ' ')
}

/**
 * The character pairs of one text. Each pair is marked with the last text that had it, since a
 * set for each of many texts costs ten times as much.
 */
class Pairs {
  /** 1 for a pair of this text, and `UNEVEN` for one that no flattened text has. */
  private readonly own = new Uint16Array(ASCII * ASCII)
  private readonly lastSeen = new Int32Array(ASCII * ASCII)
  private readonly ownWide = new Set<number>()
  private readonly reader = new AsciiReader()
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

    this.own[' '.charCodeAt(0) * (ASCII + 1)] = UNEVEN
    for (const space of '\t\n\v\f\r') {
      const row = space.charCodeAt(0) * ASCII
      this.own.fill(UNEVEN, row, row + ASCII)
    }
  }

  /** With a folded text. Counting its pairs shows whether it needs flattening, as few do. */
  overlap(text: string): number {
    const bytes = this.reader.asciiOf(text)
    return (bytes && this.asciiOverlap(bytes, text.length)) ?? this.wideOverlap(flatten(text))
  }

  private asciiOverlap(bytes: Uint8Array, length: number): number | undefined {
    const { own, lastSeen } = this
    const round = ++this.round
    let size = 0
    let shared = 0
    let pair = bytes[0] ?? 0
    for (let at = 1; at < length; at++) {
      pair = ((pair << 7) | (bytes[at] ?? 0)) & 0x3fff
      // All bits set if an earlier text had it last. A branch would often be guessed wrong.
      const isNew = ((lastSeen[pair] ?? 0) - round) >> 31
      lastSeen[pair] = round
      size = (size - isNew) | 0
      shared = (shared + (isNew & (own[pair] ?? 0))) | 0
    }
    if (shared >= UNEVEN) return undefined
    return shared && shared / (this.size + size - shared)
  }

  private wideOverlap(text: string): number {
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
