// How much speaks for a line being a known item whose text it does not have.
import { pairScorer, wordScorer } from '../../core/index.js'
import { areNumberedApart } from '../../planning/index.js'
import { candidateFinder } from './candidates.js'
import { bareTexts, type Entry, indexBy, type Sides, unpaired, type Wording } from './entry.js'
import { amidRenumbering, type Place, placesOf, shareLabel } from './places.js'
import { isTelling } from './same-text.js'

/** From this weight on a pair is believed, and from the next on it is worth asking about. */
export const SURE = 0.75
export const POSSIBLE = 0.56

/** What adds to the likeness of two texts, which is from 0 to 1. */
const WEIGHTS = {
  label: 0.56,
  labelAmidRenumbering: 0.05,
  otherLabel: -0.2,
  children: 1.1,
  parent: 0.15,
  neighbour: 0.08,
  slot: 0.12,
  numberedApart: -0.15,
  otherKind: -0.2,
  absent: -0.35,
}

/** Titles of so few words are compared by their letters too, since one slip changes a whole word. */
const FEW_WORDS = 2
const ALIKE_LETTERS = 0.4

export interface Evidence {
  readonly line: Entry
  readonly known: Entry
  readonly likeness: number
  readonly weight: number
  /** They have one label, where the labels around them have stayed. */
  readonly byLabel: boolean
  /** They have a text that the plan repeats, under parents that are not known to be one. */
  readonly dependsOnParents: boolean
}

/** Gives the evidence for the items that are unpaired at the time. */
export function evidenceFinder(sides: Sides): () => Evidence[] {
  const likenessOf = likenessAmong(sides.known.entries)
  const byText = indexBy(sides.known.entries, bareTexts)
  const byLabel = indexBy(sides.known.entries, ({ label, item }) => (item.isAbsent ? [] : [label]))

  return () => {
    const places = placesOf(sides)
    const renumbered = amidRenumbering(sides)
    const candidatesFor = candidateFinder(unpaired(sides.known.entries), places)

    const weigh = (line: Entry, known: Entry): Evidence => {
      const likeness = likenessOf(line, known)
      const isSibling = line.parent?.partner === known.parent
      const isSteady = !renumbered.has(line) && !renumbered.has(known)
      const isRepeated = (byLabel.get(line.label ?? '')?.length ?? 0) > 1
      const hasLabel = shareLabel(line, known) && (isSibling || !isRepeated)
      const hasOtherLabel = !shareLabel(line, known) && Boolean(line.label && known.label)
      const isTwin = byText.get(bareTexts(line)[0] ?? '')?.includes(known) ?? false

      const signs: [boolean | undefined, number][] = [
        [hasLabel, isSteady ? WEIGHTS.label : WEIGHTS.labelAmidRenumbering],
        [hasOtherLabel && isSteady && !isTwin, WEIGHTS.otherLabel],
        [isSibling, WEIGHTS.parent],
        [!hasLabel && differInNumbers(line, known), WEIGHTS.numberedApart],
        [isLeaf(line, known) && !line.item.note !== !known.item.note, WEIGHTS.otherKind],
        [known.item.isAbsent && !isTwin, WEIGHTS.absent],
      ]
      const weight =
        likeness +
        WEIGHTS.children * sharedChildren(line, known) +
        (isSibling ? placeWeight(places.get(line), places.get(known)) : 0) +
        signs.reduce((sum, [holds, adds]) => (holds ? sum + adds : sum), 0)

      return {
        line,
        known,
        likeness,
        weight: known.item.isNew ? weightOfNew(line, likeness, isSibling) : weight,
        byLabel: hasLabel && isSteady && !known.item.isAbsent,
        dependsOnParents: isTwin && !line.parent?.partner && !known.parent?.partner,
      }
    }

    return unpaired(sides.file.entries)
      .flatMap((line) => candidatesFor(line).map((known) => weigh(line, known)))
      .filter(({ weight }) => weight >= POSSIBLE)
  }
}

/** Both sides added a task. It is one task only if they say the same, in whatever form. */
function weightOfNew(line: Entry, likeness: number, isSibling: boolean): number {
  return likeness > 0.99 && (isSibling || isTelling(line)) ? POSSIBLE : 0
}

function likenessAmong(entries: readonly Entry[]): (line: Entry, known: Entry) => number {
  const score = wordScorer(entries.flatMap(({ wordings }) => wordings[0]?.terms.words ?? []))
  const compare = (a: Wording, b: Wording): number => {
    const isShort = Math.max(a.terms.words.size, b.terms.words.size) <= FEW_WORDS
    const letters =
      isShort && !areNumberedApart(a.terms, b.terms) ? pairScorer(a.title)(b.title) : 0
    const titles = Math.max(
      score(a.terms.words, b.terms.words),
      letters >= ALIKE_LETTERS ? letters : 0,
    )
    if (a.wholeTerms === a.terms && b.wholeTerms === b.terms) return titles

    const wholes = score(a.wholeTerms.words, b.wholeTerms.words)
    return 0.8 * Math.max(titles, wholes) + 0.2 * Math.min(titles, wholes)
  }
  return (line, known) =>
    Math.max(0, ...line.wordings.flatMap((a) => known.wordings.map((b) => compare(a, b))))
}

/** From 0 to 1. A child that is only written alike counts for half of one that has been paired. */
function sharedChildren(line: Entry, known: Entry): number {
  const present = known.children.filter(({ item, partner }) => partner ?? !item.isAbsent)
  if (line.children.length === 0 || present.length === 0) return 0

  const texts = new Set(unpaired(present).flatMap(bareTexts))
  const paired = line.children.filter(({ partner }) => partner?.parent === known)
  const alike = unpaired(line.children).filter((child) => texts.has(bareTexts(child)[0] ?? ''))
  return (paired.length + alike.length / 2) / Math.sqrt(line.children.length * present.length)
}

function placeWeight(a: Place | undefined, b: Place | undefined): number {
  if (!a || !b) return 0
  const ends = [a.gap.after === b.gap.after, a.gap.before === b.gap.before]
  const isSlot =
    ends.every(Boolean) && a.offset === b.offset && a.gap.members.length === b.gap.members.length
  return (ends.some(Boolean) ? WEIGHTS.neighbour : 0) + (isSlot ? WEIGHTS.slot : 0)
}

function differInNumbers(line: Entry, known: Entry): boolean {
  return line.wordings.every((a) => known.wordings.every((b) => areNumberedApart(a.terms, b.terms)))
}

function isLeaf(...entries: Entry[]): boolean {
  return entries.every(({ children }) => children.length === 0)
}
