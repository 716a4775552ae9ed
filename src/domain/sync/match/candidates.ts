import { bareTexts, type Entry, indexBy } from './entry.js'
import type { Place } from './places.js'

// Each line is compared with a fixed number of known items, however many there are.
const BY_WORDS = 24
const BY_LABEL = 8
const BY_CHILDREN = 8
const NEARBY = 2

/** Finds the known items that a line is worth comparing with. */
export function candidateFinder(
  known: readonly Entry[],
  places: ReadonlyMap<Entry, Place>,
): (line: Entry) => Entry[] {
  const byText = indexBy(known, bareTexts)
  const byWord = indexBy(known, wordsOf)
  const byLabel = indexBy(known, ({ wordings }) => wordings.map(({ label }) => label))
  const byStart = indexBy(known, (entry) => [places.get(entry)?.gap.after])

  const sharingRareWords = (line: Entry): Entry[] => {
    const lists = wordsOf(line).map((word) => byWord.get(word) ?? [])
    const found = new Set(byText.get(bareTexts(line)[0] ?? '')?.slice(0, BY_LABEL))
    for (const list of lists.sort((a, b) => a.length - b.length)) {
      if (list.length > BY_WORDS || found.size >= BY_WORDS) break
      for (const entry of list) found.add(entry)
    }
    return [...found]
  }

  const nearby = (line: Entry): Entry[] => {
    const { gap, offset = 0 } = places.get(line) ?? {}
    const run = (gap?.after && byStart.get(gap.after)) ?? []
    return run.slice(Math.max(0, offset - NEARBY), offset + NEARBY + 1)
  }

  return (line) => {
    const parents = new Set(line.children.flatMap(({ partner }) => partner?.parent ?? []))
    const found = new Set([
      ...sharingRareWords(line),
      ...(byLabel.get(line.label ?? '') ?? []).slice(0, BY_LABEL),
      ...[...parents].slice(0, BY_CHILDREN),
      ...nearby(line),
    ])
    return [...found].filter(({ partner }) => !partner)
  }
}

function wordsOf({ wordings }: Entry): string[] {
  return wordings.flatMap(({ wholeTerms }) => [...wholeTerms.words])
}
