import { groupBy, present, unmoved } from '../../core/index.js'
import type { FileItem, ItemValues, WantedItem } from './plan-file.js'

export const FIELDS = ['text', 'done', 'note', 'priority', 'tags', 'hold', 'archived'] as const
export type Field = (typeof FIELDS)[number]

/** One difference between a file and what is wanted. It is written whole or not at all. */
export interface Change {
  readonly kind: Field | 'add' | 'move' | 'origin' | 'blockers' | 'in_order' | 'remove'
  /** The index of the wanted item; for a removal, of the file's item. */
  readonly item: number
  /** The text is to be quoted, which keeps it from changing how others are read. */
  readonly isQuoted?: boolean
}

/** Each comes after those that it may need. */
export function changesOf(items: readonly FileItem[], wanted: readonly WantedItem[]): Change[] {
  const moved = movedItems(items, wanted)
  const own: Change[] = []
  const ties: Change[] = []
  const fromOf = (item: number) => wanted[item]?.from ?? -1

  wanted.forEach(({ from, values, origin, blockers, isUnordered }, item) => {
    const old = from === undefined ? undefined : present(items[from], 'item of the file')
    if (!old) (origin === undefined ? own : ties).push({ kind: 'add', item })
    else if (old.origin !== (origin === undefined ? undefined : fromOf(origin)))
      ties.push({ kind: 'origin', item })

    if (moved.has(item)) own.push({ kind: 'move', item })
    for (const kind of old ? differingFields(old.values, values, origin !== undefined) : [])
      own.push({ kind, item })
    if (!isSameSet(old?.blockers ?? [], blockers.map(fromOf))) ties.push({ kind: 'blockers', item })
    if (isUnordered !== undefined && isUnordered !== (old?.isUnordered ?? false))
      ties.push({ kind: 'in_order', item })
  })

  const kept = new Set(wanted.map(({ from }) => from))
  const gone = [...items.keys()].filter((item) => !kept.has(item)).reverse()
  return [...own, ...ties, ...gone.map((item): Change => ({ kind: 'remove', item }))]
}

/** All else of a link is its origin's. */
export function differingFields(one: ItemValues, other: ItemValues, isLink: boolean): Field[] {
  return FIELDS.filter((field) => !isLink || field === 'archived').filter((field) =>
    field === 'tags' ? !isSameSet(one.tags, other.tags) : one[field] !== other[field],
  )
}

export function isSameSet<T>(one: readonly T[], other: readonly T[]): boolean {
  return one.every((each) => other.includes(each)) && other.every((each) => one.includes(each))
}

/** Those with another parent, and the fewest that explain the new order of the others. */
function movedItems(items: readonly FileItem[], wanted: readonly WantedItem[]): Set<number> {
  const kept = wanted.flatMap(({ from, parent }, item) =>
    from === undefined ? [] : [{ item, from, parent }],
  )
  const withSameParent = kept.filter(
    ({ from, parent }) =>
      items[from]?.parent === (parent === undefined ? undefined : (wanted[parent]?.from ?? -1)),
  )

  const inPlace = [...groupBy(withSameParent, ({ parent }) => parent).values()].flatMap(
    (siblings) => {
      // From the end: of two that changed places, the one that is now first stays.
      const order = siblings.map(({ from }) => from).reverse()
      return [
        ...unmoved(
          order.toSorted((a, b) => b - a),
          order,
        ),
      ]
    },
  )
  const stays = new Set(inPlace)
  return new Set(kept.filter(({ from }) => !stays.has(from)).map(({ item }) => item))
}
