import { bearsName } from '../../planning/index.js'
import { blockersOf } from './facts.js'
import type { Item, Plan } from './item.js'

// Whoever renumbers or rewords a task seldom corrects the annotations that name it.

/** The names in an item's annotation that its blockers bore at the last sync, and have lost since. */
export function staleNamesOf(plan: Plan, { line, memory }: Item): string[] {
  if (!line?.blockerNames.length || !memory) return []

  const blockers = blockersOf(memory.agreed).flatMap((id) => plan.items.get(id) ?? [])
  return line.blockerNames.filter((name) =>
    blockers.some((blocker) => blocker.line && bore(blocker, name) && !bears(blocker, name)),
  )
}

/** The item seems to have lost or gained this blocker only because of such a name. */
export function isMisnamed(plan: Plan, item: Item, blocker: Item): boolean {
  const isNamed = blockersOf(item.file ?? {}).includes(blocker.id) ? bears : bore
  return staleNamesOf(plan, item).some((name) => isNamed(blocker, name))
}

function bore({ memory }: Item, name: string): boolean {
  return bearsName(String(memory?.said ?? memory?.agreed.text ?? ''), name)
}

function bears({ line }: Item, name: string): boolean {
  return bearsName(line?.values.text ?? '', name)
}
