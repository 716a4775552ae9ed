import {
  type Field,
  blockerFact,
  differingFacts,
  type Facts,
  fieldOf,
  parentOf,
  TOP,
  withFact,
} from './facts.js'
import type { Item, Plan } from './item.js'
import type { List } from './lists.js'
import type { Orders } from './order.js'
import type { Applied, TreeEdit } from './outcome.js'
import type { Written } from './rewrite.js'

/** All that a merge decided. */
export interface Decided {
  readonly plan: Plan
  readonly orders: Orders
  readonly written: Written
  readonly follows: ReadonlyMap<number, List>
  readonly edits: readonly TreeEdit[]
}

/** What both sides say in the end, the tree's refusals taken into account. */
export interface Result extends Decided {
  readonly refused: Applied['refused']
  /** The real id of an item that was created. */
  readonly idOf: (id: number) => number
  readonly treeFactsOf: (item: Item) => Facts | undefined
  readonly followsOf: (item: Item) => List
  /** The parents under which an item could not take its place. */
  readonly unplaced: ReadonlySet<number>
}

export function resultOf(decided: Decided, { ids, refused }: Applied): Result {
  const { plan } = decided
  const undone = new Map<number, Facts | undefined>()
  const follows = new Map(decided.follows)
  const unplaced = new Set<number>()
  const treeFactsOf = ({ id, planned }: Item): Facts | undefined =>
    undone.has(id) ? undone.get(id) : planned

  for (const edit of refused.keys()) {
    const item = plan.items.get(edit.id)
    const facts = item && treeFactsOf(item)
    if (!item || !facts) continue

    undone.set(item.id, edit.kind === 'create' ? undefined : undo(edit, facts, item.tree ?? {}))
    if (edit.kind === 'move' && parentOf(item.tree) === (edit.parent ?? TOP)) {
      unplaced.add(edit.parent ?? TOP)
    }
    if (edit.kind === 'block' || edit.kind === 'unblock') {
      const others = follows.get(item.id)?.filter((id) => id !== edit.blocker) ?? []
      follows.set(item.id, item.follows.includes(edit.blocker) ? [...others, edit.blocker] : others)
    }
  }

  return {
    ...decided,
    refused,
    idOf: (id) => ids.get(id) ?? id,
    treeFactsOf,
    followsOf: (item) => follows.get(item.id) ?? item.follows,
    unplaced,
  }
}

export function fieldOfEdit(edit: TreeEdit, item: Item): Field {
  switch (edit.kind) {
    case 'create':
      return 'item'
    case 'move':
      return parentOf(item.tree) === (edit.parent ?? TOP) ? 'order' : 'parent'
    case 'set':
      return Object.hasOwn(edit.values, 'tags')
        ? 'tags'
        : fieldOf(Object.keys(edit.values)[0] ?? '')
    case 'block':
    case 'unblock':
      return 'blockers'
  }
}

function undo(edit: Exclude<TreeEdit, { kind: 'create' }>, facts: Facts, before: Facts): Facts {
  return differingFacts(facts, before)
    .filter((fact) => isEditOf(edit, fact))
    .reduce((undone, fact) => withFact(undone, fact, before[fact]), facts)
}

export function isEditOf(edit: Exclude<TreeEdit, { kind: 'create' }>, fact: string): boolean {
  if (edit.kind === 'move') return fact === 'parent'
  if (edit.kind === 'set') return Object.hasOwn(edit.values, fieldOf(fact))
  return fact === blockerFact(edit.blocker)
}
