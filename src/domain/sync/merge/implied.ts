import type { BaseItem } from './base.js'
import { blockerFact } from './facts.js'
import type { List } from './lists.js'
import type { MergeInput, TreeItem } from './sides.js'

interface Sources {
  readonly row: BaseItem | undefined
  readonly creative: TreeItem | undefined
  readonly index: number | undefined
}

interface Lookup {
  readonly ids: List
  readonly indexes: ReadonlyMap<number, number>
  readonly creatives: ReadonlyMap<number, TreeItem>
  /** Of each Creative in the tree's order. */
  readonly ranks: ReadonlyMap<number, number>
}

/** Once someone has taken a wait of the order out of the tree, the item has only the waits that it names. */
export function isUnorderedInTree(
  { file, options }: MergeInput,
  { row, creative, index }: Sources,
  { ids, creatives, ranks }: Lookup,
): boolean {
  if (row?.unordered) return true
  if (!row || !creative || creative.origin !== undefined || !options.inOrder) return false

  const restated = (file.items[index ?? -1]?.restated ?? [])
    .flatMap((other) => ids[other] ?? [])
    .filter((id) => (row.unsaved ?? row).agreed[blockerFact(id)])
  const isStillBefore = (id: number): boolean =>
    creatives.get(id)?.parent === creative.parent &&
    (ranks.get(id) ?? Infinity) < (ranks.get(creative.id) ?? 0)
  return [...(row.follows ?? []), ...restated].some(
    (id) => !creative.blockers.includes(id) && isStillBefore(id),
  )
}

/** The blockers that a sync put in the tree for the order's sake, or that an import would have. */
export function impliedBlockers(
  { file, options }: MergeInput,
  { row, creative, index }: Sources,
  { ids, indexes, creatives }: Lookup,
): List {
  const recorded = row?.follows ?? []
  const line = index === undefined ? undefined : file.items[index]
  if (!creative || !line || index === undefined) return recorded

  const isImplied = (id: number): boolean => {
    if (line.follows.some((other) => ids[other] === id)) return true
    if (row || !options.inOrder) return false

    // The order no longer implies a wait once either task is ticked, but it did at the import.
    const blocker = creatives.get(id)
    const isEarlier = blocker?.parent === creative.parent && (indexes.get(id) ?? index) < index
    const isTicked = line.values.done || file.items[indexes.get(id) ?? -1]?.values.done === true
    return isEarlier && isTicked
  }
  return [...recorded, ...creative.blockers.filter((id) => !recorded.includes(id) && isImplied(id))]
}
