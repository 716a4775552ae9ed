import { type Facts, parentOf, TOP, UNORDERED } from './facts.js'
import { familiesOf, inDocumentOrder, type Item, type Plan } from './item.js'
import type { List } from './lists.js'
import type { Orders } from './order.js'
import { archivedIn } from './presence.js'
import type { Written } from './rewrite.js'

// The blockers that a plan has only because it is read in order. The file never states them.

/** Beside the order and a text's `[P]`, these decide who waits for whom. */
const FACTS_OF_ORDER = ['parent', 'done', 'note', 'archived']

/** For each item of the tree, those that it is to have after this sync. */
export function nextFollows(plan: Plan, orders: Orders, written: Written): Map<number, List> {
  const isArchived = archivedIn(plan)
  const openInFile = unfinished(plan, ({ id }) => written.lines.get(id)?.facts)
  const openInTree = unfinished(plan, ({ planned }) => planned)
  const isOutOfStep = (id: number): boolean => {
    const item = plan.items.get(id)
    if (!item?.planned) return item?.absence === 'hidden' || (id < 0 && written.lines.has(id))

    const facts = written.lines.get(id)?.facts
    if (!facts) return !isArchived(item)
    return (
      item.verdicts?.get('text') === 'earlier_text' ||
      openInFile.has(id) !== openInTree.has(id) ||
      FACTS_OF_ORDER.some((fact) => facts[fact] !== item.planned?.[fact])
    )
  }

  const followsOf = (item: Item): List => {
    if (item.planned?.[UNORDERED]) return []
    const own = written.lines.get(item.id)
    if (!own || own.line.isUnordered) return item.follows
    const implied = own.line.follows.flatMap((index) => written.ids[index] ?? [])
    if (implied.length === 0 && item.follows.length === 0) return implied

    // Where the file is not in step with the tree, it does not say what the tree should wait for.
    const isUnsure =
      orders.disorders.has(parentOf(item.planned) ?? TOP) ||
      [item.id, ...item.follows, ...implied].some(isOutOfStep)
    if (isUnsure && item.creative) return item.follows

    const isOnlyTicked = (id: number): boolean => {
      const blocker = written.lines.get(id)?.line
      if (!blocker || blocker.parent !== own.line.parent) return false
      return blocker.line < own.line.line && (blocker.values.done || own.line.values.done)
    }
    const ids = new Set([...item.follows.filter(isOnlyTicked), ...implied])
    return [...ids].filter((id) => plan.items.get(id)?.planned)
  }

  const planned = [...plan.items.values()].filter((item) => item.planned)
  return new Map(planned.map((item) => [item.id, followsOf(item)]))
}

/** A group follows its work, so it reads as finished in a file that lacks its one open line. */
function unfinished(plan: Plan, factsOf: (item: Item) => Facts | undefined): Set<number> {
  const families = familiesOf(plan.items.values(), factsOf)
  const counted = new Set<number>()
  const open = new Set<number>()
  for (const id of inDocumentOrder(families).toReversed()) {
    const item = plan.items.get(id)
    const facts = item && factsOf(item)
    const work = (families.get(id) ?? []).filter((child) => counted.has(child))
    if (!facts || facts.archived || (facts.note && work.length === 0)) continue

    counted.add(id)
    if (work.length > 0 ? work.some((child) => open.has(child)) : !facts.done) open.add(id)
  }
  return open
}
