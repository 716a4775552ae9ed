import { editDescriber, movesBetween, writtenOrder } from './changes.js'
import { type Field, differingFacts, fieldOf, parentOf, TOP } from './facts.js'
import { isShared, type Item } from './item.js'
import type { Change, ConflictReason, Difference, HeldReason, Outcome } from './outcome.js'
import { archivedIn } from './presence.js'
import type { Result } from './result.js'
import { wasTickedAgain } from './verdicts.js'
import { subjectOf, titleOf, valueWords } from './words.js'

type Reason = ConflictReason | HeldReason

const CONFLICTS: readonly Reason[] = ['both_changed', 'cycle', 'doubtful', 'refused']

/** What the sides still differ on, and why. */
export function differencesOf(result: Result): Pick<Outcome, 'conflicts' | 'held'> {
  const items = [...result.plan.items.values()]
  const isArchived = archivedIn(result.plan)
  const all = [
    ...items
      .filter((item) => item.line || !isArchived(item))
      .flatMap((item) => oneSided(result, item)),
    ...items.flatMap((item) => unsettled(result, item)),
    ...items.flatMap((item) => unwritten(result, item)),
    ...outOfOrder(result),
    ...refused(result),
  ]

  // `take: file` would reopen these too, so whoever has something else to settle must see them.
  if (all.length > 0) all.push(...items.flatMap((item) => stillUnticked(result, item)))

  const isConflict = (one: Difference): one is Difference<ConflictReason> =>
    CONFLICTS.includes(one.reason)
  const isHeld = (one: Difference): one is Difference<HeldReason> => !isConflict(one)
  return { conflicts: all.filter(isConflict), held: all.filter(isHeld) }
}

function difference(result: Result, item: Item, field: Field, reason: Reason): Difference {
  const file = reason === 'unwritten' ? result.written.lines.get(item.id)?.facts : item.file
  return {
    ...subjectOf(result, item, field),
    reason,
    file: valueWords(result, file, field),
    tree: valueWords(result, item.planned, field),
  }
}

function oneSided(result: Result, item: Item): Difference[] {
  if (item.standing) return [difference(result, item, 'item', item.standing)]
  if (!item.doubt) return []

  const candidates = item.doubt.candidates.filter(
    (id) => result.plan.items.get(id)?.absence !== 'hidden',
  )
  const tree = candidates
    .map((id) => titleOf(result, id))
    .filter(Boolean)
    .join(', ')
  return [
    { ...difference(result, item, 'item', 'doubtful'), tree, why: item.doubt.why, candidates },
  ]
}

function unsettled(result: Result, item: Item): Difference[] {
  if (!item.verdicts || !item.wanted) return []
  const reasons = new Map<Field, Reason>()

  for (const [fact, verdict] of item.verdicts) {
    // The doubt about its parent is what there is to settle.
    const waitsForDoubt =
      verdict === 'no_parent' && result.plan.items.get(parentOf(item.file) ?? TOP)?.doubt
    if (verdict === 'to_file' || verdict === 'to_tree' || waitsForDoubt) continue
    reasons.set(fieldOf(fact), verdict)
  }
  return Array.from(reasons, ([field, reason]) => difference(result, item, field, reason))
}

function stillUnticked(result: Result, item: Item): Difference[] {
  const isLeft = item.planned?.done === true && !item.verdicts?.has('done')
  return isLeft && wasTickedAgain(result.plan, item)
    ? [{ ...difference(result, item, 'done', 'unticked'), file: 'open' }]
    : []
}

function unwritten(result: Result, item: Item): Difference[] {
  const { wanted, planned = wanted } = item
  if (!wanted || !planned) return []

  const facts = result.written.lines.get(item.id)?.facts
  const isLacking = (fact: string): boolean =>
    facts?.[fact] !== planned[fact] && isShared(result.plan, item, fact)
  const fields: Field[] = facts
    ? differingFacts(wanted, facts).filter(isLacking).map(fieldOf)
    : ['item']
  return [...new Set(fields)].map((field) =>
    withRefusal(result, difference(result, item, field, 'unwritten'), item.id),
  )
}

function outOfOrder(result: Result): Difference[] {
  const { orders } = result
  const inFile = writtenOrder(result)

  return [...inFile].flatMap(([parent, siblings]) => {
    const reason = orders.disorders.get(parent)?.reason ?? 'unwritten'
    const toDifference = ({ from, to, ...subject }: Change): Difference => {
      const found: Difference = { ...subject, reason, file: from, tree: to }
      return reason === 'unwritten' ? withRefusal(result, found, subject.id ?? TOP) : found
    }
    return movesBetween(result, new Map([[parent, siblings]]), orders.planned).map(toDifference)
  })
}

function withRefusal({ written }: Result, found: Difference, id: number): Difference {
  const why = written.refusals.get(id)
  return why === undefined ? found : { ...found, why }
}

function refused(result: Result): Difference[] {
  const describe = editDescriber(result)
  return [...result.refused].flatMap(([edit, why]): Difference | [] => {
    const change = describe(edit)
    if (!change) return []
    const { from, to, ...subject } = change
    return { ...subject, reason: 'refused', file: to, tree: from, why }
  })
}
