import { unmoved } from '../../core/index.js'
import {
  blockersOf,
  differingFacts,
  fieldOf,
  parentOf,
  TOP,
  VALUE_FIELDS,
  valuesOf,
} from './facts.js'
import { familiesOf, inDocumentOrder, type Item, type Plan } from './item.js'
import { aftersIn, type List, sameList } from './lists.js'
import type { Orders } from './order.js'
import type { TreeEdit } from './outcome.js'

/** The edits that take the tree to what is planned. */
export function editsOf(
  plan: Plan,
  orders: Orders,
  follows: ReadonlyMap<number, List>,
): TreeEdit[] {
  const items = inDocumentOrder(orders.planned).flatMap((id) => plan.items.get(id) ?? [])
  const values = items.flatMap(valueEdits)
  const waits = items.flatMap((item) => blockerEdits(plan, item, follows.get(item.id) ?? []))
  const archives = (archived: boolean | undefined): TreeEdit[] =>
    values.filter((edit) => edit.kind === 'set' && edit.values.archived === archived)

  return [
    ...archives(false),
    ...placeEdits(plan, orders, items),
    ...waits.filter(({ kind }) => kind === 'unblock'),
    ...waits.filter(({ kind }) => kind === 'block'),
    ...archives(undefined),
    ...archives(true),
  ]
}

function placeEdits(plan: Plan, orders: Orders, items: readonly Item[]): TreeEdit[] {
  const before = familiesOf(plan.inTree, (item) => item.tree)
  const afters = new Map<number, number>()
  for (const [parent, siblings] of orders.planned) {
    if (sameList(siblings, before.get(parent) ?? [])) continue
    const inPlace = unmoved(before.get(parent) ?? [], siblings)
    for (const [id, after] of aftersIn(siblings)) if (!inPlace.has(id)) afters.set(id, after)
  }

  return items.flatMap(({ id, creative, line, planned = {} }): TreeEdit | [] => {
    if (!afters.has(id)) return []
    const parent = parentOf(planned)
    const place = {
      parent: parent === TOP ? undefined : parent,
      after: afters.get(id) || undefined,
    }
    if (creative) return { kind: 'move', id, ...place }

    const shown = plan.inFile[line?.origin ?? -1]
    const origin = shown?.planned ? shown.id : undefined
    return { kind: 'create', id, values: valuesOf(planned), origin, ...place }
  })
}

function valueEdits({ id, tree, planned }: Item): TreeEdit[] {
  if (!tree || !planned || tree === planned) return []
  const changed = differingFacts(tree, planned).map(fieldOf)
  const values = valuesOf(planned)

  return VALUE_FIELDS.filter((field) => changed.includes(field)).map((field) => ({
    kind: 'set',
    id,
    values: { [field]: values[field] },
  }))
}

function blockerEdits(plan: Plan, item: Item, follows: List): TreeEdit[] {
  const { id, creative, planned = {} } = item
  const now = creative?.blockers ?? []
  // A wait of the order that left the tree is not put back while the sides are out of step.
  const implied = follows.filter(
    (blocker) => now.includes(blocker) || !item.follows.includes(blocker),
  )
  const next = [...new Set([...blockersOf(planned), ...implied])]

  const removed = now.filter((blocker) => !next.includes(blocker))
  const added = next.filter((blocker) => !now.includes(blocker) && plan.items.get(blocker)?.planned)
  return [
    ...removed.map((blocker): TreeEdit => ({ kind: 'unblock', id, blocker })),
    ...added.map((blocker): TreeEdit => ({ kind: 'block', id, blocker })),
  ]
}
