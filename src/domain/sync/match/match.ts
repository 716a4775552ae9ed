import type { KnownItem, Matching, MatchOptions, ReadItem } from './matching.js'

/** Tells which known item each item of a file is. Both lists are in the order of the document. */
export function matchItems(
  items: readonly ReadItem[],
  known: readonly KnownItem[],
  { same = new Map<number, number>() }: MatchOptions = {},
): Matching {
  const taken = new Set(same.values())
  const take = ({ text }: ReadItem): number | undefined => {
    const found = known.findIndex(({ texts }, at) => !taken.has(at) && texts.includes(text))
    taken.add(found)
    return found < 0 ? undefined : found
  }
  return { known: items.map((item, at) => same.get(at) ?? take(item)), doubts: [] }
}
