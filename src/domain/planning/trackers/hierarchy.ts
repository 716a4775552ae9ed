import type { Item, Tracker } from './item.js'

/** Each item's one parent. It reports every reference that leads nowhere, and breaks each cycle. */
export function parentsOf({ items, findings }: Tracker): Map<Item, Item> {
  const byKey = new Map(items.map((item) => [item.key, item]))
  const parents = new Map<Item, Item>()

  for (const item of items) {
    for (const { key, id } of [...item.parents, ...item.blockers, ...item.mentions]) {
      if (!byKey.has(key)) findings.add('missing_id', `${item.id} → ${id}`)
    }
    if (item.parents.length > 1)
      findings.add('second_parent', `${item.id} → ${item.parents.map(({ id }) => id).join(', ')}`)
    const [parent] = item.parents.flatMap(({ key }) => byKey.get(key) ?? [])
    if (parent) parents.set(item, parent)
  }

  const reachedFrom = new Map<Item, Item>()
  for (const start of items) {
    let at: Item | undefined = start
    for (; at && !reachedFrom.has(at); at = parents.get(at)) reachedFrom.set(at, start)
    if (!at || reachedFrom.get(at) !== start) continue
    findings.add('parent_cycle', `${at.id} → ${parents.get(at)?.id}`)
    parents.delete(at)
  }
  return parents
}
