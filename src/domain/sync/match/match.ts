import type { FileItem } from '../../planning/index.js'
import { bareTexts, type Entry, indexBy, pair, sideOf, type Sides, unpaired } from './entry.js'
import { evidenceFinder } from './evidence.js'
import type { Doubt, KnownItem, Matching, MatchOptions, ReadItem } from './matching.js'
import { BY_TEXT, byEarlierText, pairSiblings, pairUnique } from './same-text.js'
import { doubtsIn, isBetweenNotes, judge, type Verdict } from './verdict.js'

/** Each round's pairs tell more about their parents, children and neighbours. */
const ROUNDS = 8

/** Tells which known item each item of a file is. Siblings are in the order of the document. */
export function matchItems(
  items: readonly ReadItem[],
  known: readonly KnownItem[],
  { same = new Map<number, number>(), hashOf }: MatchOptions = {},
): Matching {
  const sides = {
    file: sideOf(items.map(asKnown)),
    known: sideOf(known),
  }
  pair(sides.file.top, sides.known.top)
  pairNamed(sides, same)

  const samenesses = [BY_TEXT, byEarlierText(hashOf)]
  for (const sameness of samenesses) {
    pairUnique(sides, sameness)
    pairSiblings(sides, sameness)
  }
  const doubts = pairReworded(sides, () => {
    for (const sameness of samenesses) pairSiblings(sides, sameness)
  })
  return { known: sides.file.entries.map(({ partner }) => partner?.index), doubts }
}

export function readItem({ values, parent, key }: FileItem): ReadItem {
  return { text: values.text, parent, key, done: values.done, note: values.note }
}

export function asKnown({ text, ...rest }: ReadItem): KnownItem {
  return { ...rest, texts: [text] }
}

/** By the caller, or by the `id` of an annotation. */
function pairNamed({ file, known }: Sides, same: ReadonlyMap<number, number>): void {
  for (const [item, index] of same) {
    const [line, named] = [file.entries[item], known.entries[index]]
    if (line && named && !named.partner) pair(line, named)
  }

  const byKey = indexBy(known.entries, ({ item }) => [item.key])
  const lines = unpaired(file.entries).filter(({ item }) => byKey.has(item.key ?? NaN))
  if (lines.length === 0) return

  const [linesBy, knownBy] = [indexBy(file.entries, bareTexts), indexBy(known.entries, bareTexts)]
  const surplusOf = (text: string): number =>
    (linesBy.get(text)?.length ?? 0) - (knownBy.get(text)?.length ?? 0)
  // Each clone gives out ids for itself, so one counts only where the exact texts allow it.
  const isReused = (line: Entry, named: Entry): boolean => {
    const [[text = ''], texts] = [bareTexts(line), bareTexts(named)]
    if (texts.includes(text)) return false
    return (
      named.item.isAbsent === true ||
      surplusOf(text) <= 0 ||
      texts.some((one) => surplusOf(one) >= 0)
    )
  }

  for (const line of lines) {
    const [named] = unpaired(byKey.get(line.item.key ?? NaN) ?? [])
    if (named && !isReused(line, named)) pair(line, named)
  }
}

function pairReworded(sides: Sides, pairChildren: () => void): Doubt[] {
  const isSettled = () => [sides.file, sides.known].some(({ entries }) => !unpaired(entries)[0])
  if (isSettled()) return []

  const findEvidence = evidenceFinder(sides)
  for (let round = 1; !isSettled(); round++) {
    const verdicts = judge(findEvidence())
    const proved = verdicts.filter(({ objection }) => objection === undefined)
    const taken = proved.length > 0 ? proved : verdicts.filter(isNoteInPlace)
    if (taken.length === 0 || round > ROUNDS) return doubtsIn(verdicts)

    for (const { line, known } of taken) if (!line.partner && !known.partner) pair(line, known)
    pairChildren()
  }
  return []
}

function isNoteInPlace(verdict: Verdict): boolean {
  return isBetweenNotes(verdict) && verdict.line.parent?.partner === verdict.known.parent
}
