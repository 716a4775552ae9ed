// How much speaks for a line being a known item whose text it does not have.
import { areNumberedApart } from '../../planning/index.js'
import { candidateFinder } from './candidates.js'
import { bareTexts, type Entry, indexBy, type Sides, unpaired } from './entry.js'
import { familyLikeness, likenessAmong, siblingsNear } from './likeness.js'
import { amidRenumbering, placesOf, sharedRun, shareLabel, shareNeighbour } from './places.js'
import { isTelling } from './same-text.js'

/** From this weight on a pair is believed, and from the next on it is worth asking about. */
export const SURE = 0.75
export const POSSIBLE = 0.56

/** What adds to the likeness of two texts, which is from 0 to 1. */
const WEIGHTS = {
  label: 0.5,
  labelAmidRenumbering: 0.05,
  otherLabel: -0.2,
  children: 1.1,
  parent: 0.15,
  neighbour: 0.08,
  slot: 0.2,
  family: -0.1,
  numberedApart: -0.15,
  otherKind: -0.2,
  absent: -0.35,
}

/** Where more siblings in a row have changed, they may as well have been replaced. */
const SHORT_RUN = 3
/** A rewording is at least so much more like its task than the task's siblings are. */
const ABOVE_FAMILY = 0.08

export interface Evidence {
  readonly line: Entry
  readonly known: Entry
  readonly likeness: number
  readonly weight: number
  /** They have one label, where the labels around them have stayed. */
  readonly byLabel: boolean
  /** Only that label speaks for it: the line's words fit the item's siblings as well. */
  readonly byLabelAlone: boolean
  /** They have a neighbour in common. */
  readonly isInPlace: boolean
  /** The siblings on both sides of the item have been found. */
  readonly isAmongFound: boolean
  /** They stand in different places, and are no more alike than their siblings are. */
  readonly isOneOfFamily: boolean
  /** They have a text that the plan repeats, under parents that are not known to be one. */
  readonly dependsOnParents: boolean
}

/** Gives the evidence for the items that are unpaired at the time. */
export function evidenceFinder(sides: Sides): () => Evidence[] {
  const likenessOf = likenessAmong(sides.known.entries)
  const byText = indexBy(sides.known.entries, bareTexts)
  const bearers = indexBy(sides.known.entries, ({ label, item }) => (item.isAbsent ? [] : [label]))

  return () => {
    const places = placesOf(sides)
    const renumbered = amidRenumbering(sides)
    const candidatesFor = candidateFinder(unpaired(sides.known.entries), places)

    const kin = new Map<Entry, number>()
    const kinOf = (entry: Entry, isLine: boolean): number => {
      const found = kin.get(entry) ?? familyLikeness(entry, likenessOf, isLine)
      kin.set(entry, found)
      return found
    }

    const weigh = (line: Entry, known: Entry): Evidence => {
      const likeness = likenessOf(line, known)
      const isSibling = line.parent?.partner === known.parent
      const isSteady = !renumbered.has(line) && !renumbered.has(known)
      const isRepeated = (bearers.get(line.label ?? '')?.length ?? 0) > 1
      const hasLabel = shareLabel(line, known) && (isSibling || !isRepeated)
      const hasOtherLabel = !shareLabel(line, known) && Boolean(line.label && known.label)
      const isTwin = byText.get(bareTexts(line)[0] ?? '')?.includes(known) ?? false
      const run = isSibling ? sharedRun(places.get(line), places.get(known)) : 0
      const children = sharedChildren(line, known)
      const isFamily =
        !isTwin &&
        !(hasLabel && isSteady) &&
        children === 0 &&
        likeness > 0 &&
        likeness < Math.max(kinOf(line, true), kinOf(known, false)) + ABOVE_FAMILY

      const isInPlace = isSibling && shareNeighbour(places.get(line), places.get(known))
      const byLabel = hasLabel && isSteady && !known.item.isAbsent
      const fitsSiblings = (): boolean =>
        likeness <
        Math.max(0, ...siblingsNear(known).map((other) => likenessOf(line, other))) + ABOVE_FAMILY

      const signs: [boolean | undefined, number][] = [
        [hasLabel, isSteady ? WEIGHTS.label : WEIGHTS.labelAmidRenumbering],
        [hasOtherLabel && isSteady && !isTwin, WEIGHTS.otherLabel],
        [isSibling, WEIGHTS.parent],
        [isInPlace, WEIGHTS.neighbour],
        [run > 0 && run <= SHORT_RUN, WEIGHTS.slot],
        [isFamily, WEIGHTS.family],
        [!hasLabel && differInNumbers(line, known), WEIGHTS.numberedApart],
        [isLeaf(line, known) && !line.item.note !== !known.item.note, WEIGHTS.otherKind],
        [known.item.isAbsent && !isTwin, WEIGHTS.absent],
      ]
      const weight =
        likeness +
        WEIGHTS.children * children +
        signs.reduce((sum, [holds, adds]) => (holds ? sum + adds : sum), 0)

      return {
        line,
        known,
        likeness,
        weight: known.item.isNew ? weightOfNew(line, likeness, isSibling) : weight,
        byLabel,
        byLabelAlone: byLabel && !isTwin && children === 0 && fitsSiblings(),
        isInPlace: isInPlace || run > 0,
        isAmongFound: places.get(known)?.gap.members.length === 1,
        isOneOfFamily: isFamily && run === 0,
        dependsOnParents: isTwin && !line.parent?.partner && !known.parent?.partner,
      }
    }

    return unpaired(sides.file.entries)
      .flatMap((line) => candidatesFor(line).map((known) => weigh(line, known)))
      .filter(({ line, known }) => !isCommentedOut(line, known))
      .filter(({ weight }) => weight >= POSSIBLE)
  }
}

/** Both sides added a task. It is one task only if they say the same, in whatever form. */
function weightOfNew(line: Entry, likeness: number, isSibling: boolean): number {
  return likeness > 0.99 && (isSibling || isTelling(line)) ? POSSIBLE : 0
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

function differInNumbers(line: Entry, known: Entry): boolean {
  return line.wordings.every((a) => known.wordings.every((b) => areNumberedApart(a.terms, b.terms)))
}

/** A task inside a comment or a block of code has lost its line, and is not to become that note. */
function isCommentedOut({ item: line }: Entry, { item: known }: Entry): boolean {
  return line.note === true && !known.note && /^(?:<!--|```|~~~)/.test(line.texts[0] ?? '')
}

function isLeaf(...entries: Entry[]): boolean {
  return entries.every(({ children }) => children.length === 0)
}
