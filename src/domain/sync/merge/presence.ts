import { parentOf, TOP, withFact } from './facts.js'
import type { Item, Plan, Verdict } from './item.js'
import { stillOldLines } from './old-lines.js'

// Which items each side is to have.

/** A new line becomes a Creative, unless it is only there because the file is old. */
export function addNewLines(plan: Plan): void {
  const oldLines = stillOldLines(plan)
  const isOld = (item: Item): boolean =>
    plan.isOld || item.since !== undefined || oldLines.has(item)

  for (const item of plan.inFile) {
    if (item.id > 0 || item.doubt) continue
    const parent = parentOf(item.file) ?? TOP

    if (plan.options.take !== 'file' && isOld(item)) item.standing = 'behind'
    else if (parent === TOP || plan.items.get(parent)?.planned) item.planned = item.file
    else item.standing = 'no_parent'
  }
}

/** A new Creative gets a line. One whose line is gone gets it back only when that is asked for. */
export function addNewCreatives(plan: Plan): void {
  const archived = new Set<number>()

  for (const item of plan.inTree) {
    const parent = parentOf(item.tree) ?? TOP
    if (item.planned?.archived || archived.has(parent)) archived.add(item.id)
    if (item.line || item.isCandidate || archived.has(item.id)) continue

    const isGone = item.memory !== undefined && item.memory.missing !== 'retired'
    if (isGone && plan.options.take !== 'tree') item.standing = 'line_gone'
    else if (parent === TOP || plan.items.get(parent)?.wanted) item.wanted = item.tree
    else item.standing = 'no_parent'
  }
}

/** A line whose Creative is in the trash is marked as archived, which goes for those under it too. */
export function markLeavers(plan: Plan): void {
  for (const item of plan.inFile) {
    const parent = plan.items.get(parentOf(item.file) ?? TOP)
    if (item.absence === 'moved_out') item.standing = 'moved_out'
    if (item.absence !== 'trashed' || parent?.absence === 'trashed' || item.file?.archived) continue

    if (item.memory?.agreed.archived && plan.options.take !== 'tree') {
      item.standing = 'trashed'
    } else {
      item.wanted &&= withFact(item.wanted, 'archived', true)
      item.verdicts = new Map<string, Verdict>([['archived', 'to_file']])
    }
  }
}

/** Archives what has lost its line, unless something under it still has one. */
export function archiveGone(plan: Plan): void {
  const needed = ancestorsOf(plan, 'planned', (item) => item.wanted !== undefined)
  const isArchived = archivedIn(plan)

  for (const item of plan.inTree) {
    if (item.standing !== 'line_gone' || needed.has(item.id) || isArchived(item)) continue
    item.planned &&= withFact(item.planned, 'archived', true)
  }
}

/** Removes the lines that `prune` or `take: tree` asks for, unless one under them stays. */
export function removeLines(plan: Plan): void {
  const { prune, take } = plan.options
  const isArchived = archivedIn(plan)
  const isUnwanted = (item: Item): boolean => {
    if (item.standing === 'moved_out') return prune === true || take === 'tree'
    if (item.standing === 'behind') return take === 'tree'
    return prune === true && (item.absence === 'trashed' || isArchived(item))
  }

  const needed = ancestorsOf(plan, 'wanted', (item) => !isUnwanted(item))
  for (const item of plan.items.values()) {
    if (!item.wanted || !isUnwanted(item) || needed.has(item.id)) continue
    item.wanted = undefined
    item.standing = undefined
  }
}

/** Tells whether an item, or one above it, is to be archived. */
export function archivedIn(plan: Plan): (item: Item | undefined) => boolean {
  const isArchived = (item: Item | undefined): boolean =>
    item?.planned !== undefined &&
    (item.planned.archived === true || isArchived(plan.items.get(parentOf(item.planned) ?? TOP)))
  return isArchived
}

function ancestorsOf(
  plan: Plan,
  side: 'wanted' | 'planned',
  stays: (item: Item) => boolean,
): Set<number> {
  const ancestors = new Set<number>()
  for (const item of plan.items.values()) {
    let parent = stays(item) ? parentOf(item[side]) : undefined
    while (parent !== undefined && !ancestors.has(parent)) {
      ancestors.add(parent)
      parent = parentOf(plan.items.get(parent)?.[side])
    }
  }
  return ancestors
}
