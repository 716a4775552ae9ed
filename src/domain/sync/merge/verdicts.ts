import { fingerprint } from '../../core/index.js'
import {
  blockerIn,
  differingFacts,
  type Facts,
  parentOf,
  TOP,
  type Value,
  withFact,
} from './facts.js'
import { isShared, type Item, type Plan, type Verdict } from './item.js'
import type { Side } from './sides.js'
import { isMisnamed } from './stale-names.js'
import { isLatest } from './versions.js'

/** Merges what an item says of itself: everything but its parent and its blockers. */
export function mergeValues(plan: Plan): void {
  for (const item of plan.inFile) {
    for (const fact of openFacts(plan, item)) {
      if (!namesAnother(fact)) decide(item, fact, judge(plan, item, fact))
    }
    if (plan.options.take === 'file') reopenUnticked(plan, item)
  }
}

/** Merges parents and blockers, once it is known which items each side will have. */
export function mergeTies(plan: Plan): void {
  for (const item of plan.inFile) {
    for (const fact of openFacts(plan, item).filter(namesAnother)) {
      const verdict = fact === 'parent' ? judgeParent(plan, item) : judgeBlocker(plan, item, fact)
      if (verdict) decide(item, fact, verdict)
    }
  }
}

/** Gives each side the value that a verdict leaves it. */
export function decide(item: Item, fact: string, verdict: Verdict): void {
  const [file, tree] = [item.file?.[fact], item.tree?.[fact]]
  const isWritten = verdict === 'to_file' || verdict === 'unticked'

  item.verdicts = (item.verdicts ?? new Map<string, Verdict>()).set(fact, verdict)
  item.wanted &&= withFact(item.wanted, fact, isWritten ? tree : file)
  item.planned &&= withFact(item.planned, fact, verdict === 'to_tree' ? file : tree)
}

/** `take` settles a conflict or a held difference. */
export function settle(take: Side | undefined, verdict: Verdict): Verdict {
  if (take === undefined) return verdict
  return take === 'file' ? 'to_tree' : 'to_file'
}

export function disputeOf(fact: string, value: Value | undefined): string {
  return fingerprint(`${fact}=${value ?? ''}`)
}

function openFacts(plan: Plan, item: Item): string[] {
  if (!item.file || !item.tree) return []
  return differingFacts(item.file, item.tree).filter((fact) => isShared(plan, item, fact))
}

function namesAnother(fact: string): boolean {
  return fact === 'parent' || blockerIn(fact) !== undefined
}

/** The three-way rule, for a fact on which the file and the tree differ. */
function judge(plan: Plan, item: Item, fact: string): Verdict {
  const { take } = plan.options
  const [file, tree, agreed] = [item.file?.[fact], item.tree?.[fact], item.memory?.agreed[fact]]

  if (file === agreed) return 'to_file'
  if (fact === 'done' && agreed === true) return settle(take, 'unticked')

  if (isOldValue(plan, item, fact)) {
    markOld(item, fact, file)
    return tree === agreed ? settle(take, fact === 'text' ? 'earlier_text' : 'behind') : 'to_file'
  }

  const editedFrom = startingPointOf(plan, item, fact)[fact]
  if (editedFrom !== agreed) markOld(item, fact, editedFrom)
  return tree === agreed && editedFrom === agreed ? 'to_tree' : settle(take, 'both_changed')
}

/** The file's value only looks like an edit, because the file is old. */
function isOldValue(plan: Plan, item: Item, fact: string): boolean {
  const value = item.file?.[fact]
  const held = item.memory?.held?.[fact]

  if (held !== undefined && (held ?? undefined) === value) return true
  if (item.row?.disputed?.includes(disputeOf(fact, value))) return false
  if (fact === 'text' && item.row?.earlier?.includes(fingerprint(String(value)))) return true
  return plan.isOld || (item.since !== undefined && item.since[fact] === value)
}

/** What the file said before its edit, as far as that is known. */
function startingPointOf(plan: Plan, { memory, since }: Item, fact: string): Facts {
  if (since && plan.hasBranched) return since
  const held = memory?.held?.[fact]
  return held === undefined ? (memory?.agreed ?? {}) : withFact({}, fact, held ?? undefined)
}

function markOld(item: Item, fact: string, value: Value | undefined): void {
  item.oldValues = (item.oldValues ?? new Map<string, Value | undefined>()).set(fact, value)
}

/** No side can take a move under a parent that it does not have. */
function judgeParent(plan: Plan, item: Item): Verdict {
  const has = (side: 'wanted' | 'planned', parent: number | undefined): boolean =>
    parent === TOP || plan.items.get(parent ?? TOP)?.[side] !== undefined
  const canWrite = has('wanted', parentOf(item.tree))
  const verdict = judge(plan, item, 'parent')

  if (verdict === 'to_tree' && !has('planned', parentOf(item.file))) {
    return canWrite && plan.options.take === 'tree' ? 'to_file' : 'no_parent'
  }
  if (verdict === 'to_file' && !canWrite) {
    const canMove = has('planned', parentOf(item.file))
    return canMove && plan.options.take === 'file' ? 'to_tree' : 'no_parent'
  }
  return verdict
}

/** A file that had no way to name a blocker has not removed it. */
function judgeBlocker(plan: Plan, item: Item, fact: string): Verdict | undefined {
  const blocker = plan.items.get(blockerIn(fact) ?? TOP)
  const looksRemoved = item.file?.[fact] === undefined && item.memory?.agreed[fact] === true

  if (looksRemoved && (!blocker?.line || blocker.memory?.missing)) return 'to_file'
  if (blocker && isMisnamed(plan, item, blocker)) return 'to_file'
  if (looksRemoved && item.line?.hasUnknownBlocker) return undefined
  return judge(plan, item, fact)
}

/** The last sync ticked the box again, and the file is still as that sync left it. */
export function wasTickedAgain(plan: Plan, item: Item): boolean {
  return item.row?.unticked === true && isLatest(plan.base.file, plan.version)
}

function reopenUnticked(plan: Plan, item: Item): void {
  if (!item.planned || !wasTickedAgain(plan, item)) return
  item.wanted &&= withFact(item.wanted, 'done', undefined)
  item.planned = withFact(item.planned, 'done', undefined)
}
