// Pairs the items whose text is the same, their labels aside.
import { bareTexts, type Entry, indexBy, pair, type Sides, unpaired } from './entry.js'
import type { MatchOptions } from './matching.js'
import { pairTwins } from './twins.js'

/** With fewer words, as "Write tests" has, a title takes its meaning from its parent. */
const TELLING_WORDS = 4

/** What makes a line and a known item the same. */
export interface Sameness {
  readonly ofLine: (line: Entry) => readonly (string | undefined)[]
  readonly ofKnown: (known: Entry) => readonly (string | undefined)[]
}

export const BY_TEXT: Sameness = { ofLine: bareTexts, ofKnown: bareTexts }

export function byEarlierText(hashOf: MatchOptions['hashOf']): Sameness {
  return {
    ofLine: ({ item }) => (hashOf ? item.texts.map((text) => hashOf(text)) : []),
    ofKnown: ({ item }) => item.earlier ?? [],
  }
}

/** Pairs the texts that each side has once, wherever they are. */
export function pairUnique({ file, known }: Sides, sameness: Sameness): void {
  const knownBy = indexBy(known.entries, sameness.ofKnown)
  if (knownBy.size === 0) return

  for (const [key, [line, twin]] of indexBy(unpaired(file.entries), sameness.ofLine)) {
    const [found, other] = knownBy.get(key) ?? []
    if (!line || !found || twin || other || found.partner) continue
    const needsItsParent = found.item.isNew === true || wouldClose(line, found)
    if (!needsItsParent || isTelling(line)) pair(line, found)
  }
}

/** Pairs the same texts under the same parent, from the top down. */
export function pairSiblings({ file }: Sides, sameness: Sameness): void {
  for (const parent of [file.top, ...file.entries]) {
    const lines = unpaired(parent.children)
    if (!parent.partner || lines.length === 0) continue

    const knownBy = indexBy(unpaired(parent.partner.children), sameness.ofKnown)
    if (knownBy.size === 0) continue
    for (const [key, twins] of indexBy(lines, sameness.ofLine))
      pairTwins(twins, unpaired(knownBy.get(key) ?? []))
  }
}

/** The line is open work, and the item was ticked in the file or has left the plan. */
export function wouldClose({ item: line }: Entry, { item: known }: Entry): boolean {
  return line.done === false && !line.note && (known.done === true || known.isRetired === true)
}

export function isTelling({ wordings }: Entry): boolean {
  return wordings.some(({ terms }) => terms.words.size >= TELLING_WORDS)
}
