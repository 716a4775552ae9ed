import { ASCII, AsciiReader } from './ascii-reader.js'

const SLOTS = 2 ** 15
const PRIME = 0x01000193
const WORD_CHARACTER = /[\p{L}\p{M}\p{N}]/u
/** All bits set for a character of a word, and none for any other. */
const WORD_MASK = new Int8Array(ASCII).map((_, point) => -Number(isWordCharacter(point)))

/** Numbers words by a hash, which spares a string for each. A rare clash only nudges a score. */
export class Vocabulary {
  private readonly numbers = new Map<number, number>()
  /** The last hash and its number for each slot: far quicker to ask than the map. */
  private readonly recent = new Int32Array(SLOTS * 2)
  private readonly reader = new AsciiReader()
  private readonly lastSeen: number[] = []
  private hashes = new Int32Array(0)
  private round = 0

  get size(): number {
    return this.numbers.size
  }

  /** Writes the distinct words of a folded text from `start` on, and tells where they end. */
  writeWords(text: string, words: Int32Array, start: number): number {
    if (this.hashes.length <= text.length) this.hashes = new Int32Array(text.length * 2 + 1)
    const { recent, lastSeen, hashes } = this
    const bytes = this.reader.asciiOf(text)
    const count = bytes ? hashAscii(bytes, text.length, hashes) : hashWide(text, hashes)
    const round = ++this.round
    let end = start
    for (let at = 0; at < count; at++) {
      const hash = hashes[at] ?? 0
      if (hash === 0) continue
      const slot = (Math.imul(hash, 0x9e3779b1) >>> 17) * 2
      if (recent[slot] !== hash) {
        recent[slot] = hash
        recent[slot + 1] = this.numberOf(hash)
      }
      const word = recent[slot + 1] ?? 0
      words[end] = word
      end += ((lastSeen[word] ?? 0) - round) >>> 31
      lastSeen[word] = round
    }
    return end
  }

  private numberOf(hash: number): number {
    const known = this.numbers.get(hash)
    if (known !== undefined) return known
    this.numbers.set(hash, this.lastSeen.length)
    return this.lastSeen.push(0) - 1
  }
}

/** Room enough for `writeWords`: each word but the last has a character after it. */
export function mostWordsIn(text: string): number {
  return Math.ceil(text.length / 2)
}

/** As `hashWide`, with no branch at the end of a word, which a processor cannot foresee. */
function hashAscii(bytes: Uint8Array, length: number, hashes: Int32Array): number {
  const masks = WORD_MASK
  let previous = 0
  let count = 0
  let hash = 0
  for (let at = 0; at < length; at++) {
    const point = bytes[at] ?? 0
    const mask = masks[point] ?? 0
    hashes[count] = hash
    count = (count - (previous & ~mask)) | 0
    previous = mask
    hash = Math.imul(hash ^ point, PRIME) & mask
  }
  hashes[count] = hash
  return count - previous
}

/** Writes the hash of each word, and counts them. */
function hashWide(text: string, hashes: Int32Array): number {
  let count = 0
  let hash = 0
  for (let at = 0; at <= text.length; at++) {
    const point = text.codePointAt(at) ?? 0
    if (point > 0xffff) at++
    if (point < ASCII ? WORD_MASK[point] !== 0 : isWordCharacter(point))
      hash = Math.imul(hash ^ point, PRIME)
    else if (hash !== 0) {
      hashes[count++] = hash
      hash = 0
    }
  }
  return count
}

function isWordCharacter(point: number): boolean {
  return WORD_CHARACTER.test(String.fromCodePoint(point))
}
