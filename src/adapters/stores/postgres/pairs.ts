import { unique } from '../../../domain/core/index.js'
import { FOLDED, literal } from './names.js'

// pg_trgm finds no word of two characters, and in the locale "C" none outside ASCII. A second index
// holds each two neighbouring characters of a text. Like the first, it only narrows a search down.

/** More pairs than these hardly narrow a search further. */
const MAX_PAIRS = 24

const inTwos = (text: string) => `regexp_replace(${text}, '..', ${literal('\\& ')}, 'g')`

/** The text cut in twos from its first character, and again from its second. */
export const PAIRS = `string_to_array(${inTwos(FOLDED)} || ' ' || ${inTwos(`substr(${FOLDED}, 2)`)}, ' ')`

/** Pairs that every text with these folded words holds, for the words that pg_trgm may not find. */
export function pairsOf(words: readonly string[]): string[] {
  const pairs = words
    .filter((word) => !/[a-z\d]{3}/.test(word))
    .flatMap((word) => Array.from(word.matchAll(/(?=([^ ]{2}))/gu), ([, pair = '']) => pair))
  return unique(pairs).slice(0, MAX_PAIRS)
}
