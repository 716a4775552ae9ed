// Which pairs the evidence proves, and which it leaves in doubt.
import { groupBy } from '../../core/index.js'
import type { Entry } from './entry.js'
import { type Evidence, SURE } from './evidence.js'
import type { Doubt } from './matching.js'
import { wouldClose } from './same-text.js'

/** A rival whose weight is this near could as well be the one. */
const MARGIN = 0.15
/** Words that are so much more alike than those of a pair with one label speak against it. */
const FAR_MORE_ALIKE = 0.3
/** With less likeness, a line in the place of a task may well be other work. */
const CLOSE = 0.7
const CANDIDATES = 3

const WHY = {
  label: 'its label points to one task and its words to another',
  rivals: 'more than one line or task fits about as well',
  labelAlone: 'only its label points to a task',
  reopened: 'it is open, and differs in words or place from a task that is done or archived',
  weak: 'it is only somewhat like a task whose line is gone',
  parent: 'its parent is in doubt',
}

export interface Verdict extends Evidence {
  /** Why it is not proved. */
  readonly objection: string | undefined
}

/** The heaviest first. */
export function judge(evidence: readonly Evidence[]): Verdict[] {
  const sorted = evidence.toSorted((a, b) => b.weight - a.weight)
  const ofLine = groupBy(sorted, ({ line }) => line)
  const ofKnown = groupBy(sorted, ({ known }) => known)
  const best = (list: readonly Evidence[] = []) => list.slice(0, CANDIDATES + 1)

  return sorted.map((one) => {
    const rivals = [...best(ofLine.get(one.line)), ...best(ofKnown.get(one.known))]
    const others = rivals.filter((rival) => rival !== one)
    return { ...one, objection: objectionTo(one, others) }
  })
}

function objectionTo(one: Evidence, rivals: readonly Evidence[]): string | undefined {
  const { likeness, weight } = one
  if (one.dependsOnParents) return WHY.parent
  if (rivals.some((rival) => contradict(one, rival) || contradict(rival, one))) return WHY.label
  if (rivals.some((rival) => rival.weight > weight - MARGIN)) return WHY.rivals
  if (weight < SURE || one.isOneOfFamily) return WHY.weak
  if (mayBeNewWork(one)) return WHY.reopened
  // A plan that is generated anew gives the old labels to other work.
  const isOnlyChange = one.isInPlace && one.isAmongFound
  if (one.byLabelAlone && likeness < CLOSE && !isOnlyChange) return WHY.labelAlone
  return undefined
}

/** A wrong match would tick or archive work that nobody has done, so it takes more. */
function mayBeNewWork(one: Evidence): boolean {
  const { line, known, likeness, byLabel, byLabelAlone, isInPlace } = one
  if (wouldClose(line, known)) return byLabelAlone || likeness < CLOSE || !(byLabel || isInPlace)

  const wouldTick = known.item.isFinished === true && line.item.done === false
  return wouldTick && (byLabel ? byLabelAlone : likeness < CLOSE)
}

function contradict(labelled: Evidence, other: Evidence): boolean {
  return labelled.byLabel && other.likeness > labelled.likeness + FAR_MORE_ALIKE
}

/** A note holds no work, so nobody is asked about one: under its parent, the best fit is taken. */
export function isBetweenNotes({ line, known }: Evidence): boolean {
  return line.item.note === true && known.item.note === true
}

export function doubtsIn(verdicts: readonly Verdict[]): Doubt[] {
  const ofLine = groupBy(verdicts, ({ line }) => line)
  const doubts = new Map<Entry | undefined, Doubt>()
  for (const line of [...ofLine.keys()].sort((a, b) => a.index - b.index)) {
    const open = (ofLine.get(line) ?? []).filter((one) =>
      one.dependsOnParents ? doubts.has(line.parent) : !isBetweenNotes(one),
    )
    if (!open[0]) continue
    doubts.set(line, {
      item: line.index,
      candidates: open.slice(0, CANDIDATES).map(({ known }) => known.index),
      why: open[0].objection ?? WHY.rivals,
    })
  }
  return [...doubts.values()]
}
