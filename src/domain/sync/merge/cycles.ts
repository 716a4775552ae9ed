import { parentOf } from './facts.js'
import type { Item, Plan } from './item.js'
import { decide, settle } from './verdicts.js'

/** Moves that together would put an item under itself are a conflict, and each side keeps its own. */
export function refuseCycles(plan: Plan): void {
  const moved = plan.inFile.filter((item) => item.verdicts?.has('parent'))
  const winning = settle(plan.options.take, 'cycle')
  const isMoving = (item: Item): boolean =>
    item.verdicts?.get('parent') === 'to_tree' || item.verdicts?.get('parent') === 'to_file'
  const canYield = (item: Item): boolean => {
    const [from, to] =
      winning === 'to_tree' ? (['file', 'planned'] as const) : (['tree', 'wanted'] as const)
    const parent = plan.items.get(parentOf(item[from]) ?? 0)
    return item.verdicts?.get('parent') !== winning && (!parent || parent[to] !== undefined)
  }

  // Undoing a move can close another cycle, so this goes on until a round finds none.
  for (let isSettled = false; !isSettled;) {
    isSettled = true
    for (const item of moved) {
      const cycle = cycleThrough(plan, item, 'planned') ?? cycleThrough(plan, item, 'wanted')
      const movers = cycle?.filter(isMoving) ?? []
      const losers = movers.filter(canYield)
      if (movers.length > 0) isSettled = false

      if (losers.length > 0) for (const loser of losers) decide(loser, 'parent', winning)
      else for (const mover of movers) decide(mover, 'parent', 'cycle')
    }
  }
}

function cycleThrough(plan: Plan, start: Item, side: 'wanted' | 'planned'): Item[] | undefined {
  const path = new Set<Item>()
  let item: Item | undefined = start
  while (item && !path.has(item)) {
    path.add(item)
    item = plan.items.get(parentOf(item[side]) ?? 0)
  }
  return item === start ? [...path] : undefined
}
