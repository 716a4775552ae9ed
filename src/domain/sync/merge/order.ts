import { parentOf } from './facts.js'
import { type Families, familiesOf, type Plan, rememberedOrder, type Verdict } from './item.js'
import { type List, sameList, sameOrder, weave, within } from './lists.js'
import { mergeMoves } from './merge-moves.js'
import { settle } from './verdicts.js'

/** Siblings whose order the sides do not agree on, even after this sync. */
export interface Disorder {
  readonly reason: 'behind' | 'both_changed'
  /** The order that the file has, or was edited from, only because it is old. */
  readonly old: List | undefined
}

export interface Orders {
  readonly base: Families
  readonly wanted: Families
  readonly planned: Families
  /** By parent. */
  readonly disorders: ReadonlyMap<number, Disorder>
}

/** The children of one parent, as each source has them. */
interface Siblings {
  readonly base: List
  /** These two hold the same items: those that are under this parent on both sides. */
  readonly file: List
  readonly tree: List
  readonly held: List
  readonly since: List
}

export function mergeOrders(plan: Plan): Orders {
  const base = rememberedOrder(plan.items.values(), 'after')
  const held = rememberedOrder(plan.items.values(), 'heldAfter')
  const inFile = familiesOf(plan.inFile, (item) => item.file)
  const inTree = familiesOf(plan.inTree, (item) => item.tree)
  const wanted = new Map<number, List>()
  const planned = new Map<number, List>()
  const disorders = new Map<number, Disorder>()

  for (const parent of new Set([...inFile.keys(), ...inTree.keys()])) {
    const [file, tree] = [inFile.get(parent) ?? [], inTree.get(parent) ?? []]
    const common = within(file, tree).filter((id) => plan.items.get(id)?.wanted)
    const siblings: Siblings = {
      base: base.get(parent) ?? [],
      file: common,
      tree: within(tree, common),
      held: held.get(parent) ?? [],
      since: plan.sinceOrder.get(parent) ?? [],
    }
    const merged = mergeSiblings(plan, siblings)
    const complete = (list: List): List => weave(weave(list, tree), file)
    const staying = (list: List, side: 'wanted' | 'planned'): List =>
      list.filter((id) => parentOf(plan.items.get(id)?.[side]) === parent)

    const forFile = complete('reason' in merged ? siblings.file : merged)
    wanted.set(parent, staying(forFile, 'wanted'))
    planned.set(parent, staying('reason' in merged ? complete(siblings.tree) : forFile, 'planned'))
    if ('reason' in merged) disorders.set(parent, merged)
  }
  return { base, wanted, planned, disorders }
}

function mergeSiblings(plan: Plan, siblings: Siblings): List | Disorder {
  if (sameList(siblings.file, siblings.tree)) return siblings.file

  const base = within(siblings.base, siblings.file)
  const [file, tree] = [within(siblings.file, base), within(siblings.tree, base)]
  // An item that came to both sides at once takes the file's place, as it will in every clone.
  const withNewcomers = (list: List): List => weave(list, siblings.file)
  const differ = (reason: Disorder['reason'], old?: List): List | Disorder => {
    const verdict: Verdict = settle(plan.options.take, reason)
    if (verdict === 'to_tree') return siblings.file
    return verdict === 'to_file' ? siblings.tree : { reason, old }
  }

  if (base.length === 0) return differ('both_changed')
  if (sameList(file, tree)) return siblings.file
  if (sameList(file, base)) return withNewcomers(tree)

  const isAgainstBase = (order: List): boolean => !sameOrder(order, base)
  const olderOrders = [siblings.held, siblings.since].filter(isAgainstBase)
  if (plan.isOld || olderOrders.some((order) => sameOrder(order, file))) {
    return sameList(tree, base) ? differ('behind', siblings.file) : withNewcomers(tree)
  }

  const editedFrom = plan.hasBranched ? siblings.since : siblings.held
  if (isAgainstBase(editedFrom)) return differ('both_changed', editedFrom)
  if (sameList(tree, base)) return siblings.file

  const merged = mergeMoves(base, file, tree)
  return merged ? withNewcomers(merged) : differ('both_changed')
}
