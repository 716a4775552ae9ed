import type { BaseItem, Memory } from './base.js'
import { differingFacts, type Facts, withFact } from './facts.js'

// A sync cannot know that the text it gave was saved, so what it wrote is only an offer.

/**
 * Whether a file that has been edited since was edited from the text that the last sync gave.
 * A tick or a priority may be the same by chance, so it counts only if nothing speaks against it.
 */
export function hasOfferArrived(
  rows: readonly BaseItem[],
  fileFactsOf: (id: number) => Facts | undefined,
): boolean {
  let isSomeThere = false
  let isSomeLacking = false

  for (const { id, agreed, missing, unsaved } of rows) {
    if (unsaved === undefined) continue
    const file = fileFactsOf(id)
    const isNewLine = !missing && (unsaved === null || unsaved.missing !== undefined)
    if (isNewLine && file) return true
    if (isNewLine) isSomeLacking = true
    if (!file || !unsaved) continue

    for (const fact of differingFacts(agreed, unsaved.agreed)) {
      if (file[fact] === agreed[fact] && fact === 'text') return true
      if (file[fact] === agreed[fact]) isSomeThere = true
      if (file[fact] === unsaved.agreed[fact]) isSomeLacking = true
    }
  }
  return isSomeThere && !isSomeLacking
}

/** What is known of an item when the offer did not arrive. What the file has anyway is agreed. */
export function withoutOffer(row: BaseItem, file: Facts | undefined): Memory | undefined {
  if (row.unsaved === undefined) return row
  if (row.unsaved === null || !file) return row.unsaved ?? undefined

  let { agreed } = row.unsaved
  for (const fact of differingFacts(row.agreed, agreed)) {
    // The remembered order goes with the remembered parent.
    const isThere = fact !== 'parent' && file[fact] === row.agreed[fact]
    if (isThere) agreed = withFact(agreed, fact, file[fact])
  }
  if (keepsRewording(agreed, row.agreed, file)) agreed = withFact(agreed, 'text', row.agreed.text)
  return { ...row.unsaved, agreed }
}

/** The file's text has every word that the offer added and none that it removed, so it builds on it. */
function keepsRewording(before: Facts, offered: Facts, file: Facts): boolean {
  const wordsOf = ({ text = '' }: Facts): Set<string> => new Set(String(text).split(/\s+/))
  const [old, changed, now] = [wordsOf(before), wordsOf(offered), wordsOf(file)]
  const touched = [...old, ...changed].filter((word) => old.has(word) !== changed.has(word))
  return touched.length > 0 && touched.every((word) => now.has(word) === changed.has(word))
}
