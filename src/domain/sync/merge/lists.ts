import { unmoved } from '../../core/index.js'

// Lists of siblings, by id.

export type List = readonly number[]

export function sameList(one: List, other: List): boolean {
  return one.length === other.length && one.every((id, index) => id === other[index])
}

/** Those of a list that the other has too. */
export function within(list: List, other: List): number[] {
  const kept = new Set(other)
  return list.filter((id) => kept.has(id))
}

export function sameOrder(one: List, other: List): boolean {
  return sameList(within(one, other), within(other, one))
}

/** For each item that is not an anchor, the nearest anchor before it, or 0. */
export function anchorsIn(list: List, anchors: ReadonlySet<number>): Map<number, number> {
  const found = new Map<number, number>()
  let anchor = 0
  for (const id of list) {
    if (anchors.has(id)) anchor = id
    else found.set(id, anchor)
  }
  return found
}

/** The list with what only the other has, each after the nearest item that both have in place. */
export function weave(list: List, other: List): List {
  const has = new Set(list)
  if (other.every((id) => has.has(id))) return list

  const added = new Map<number, number[]>()
  for (const [id, anchor] of anchorsIn(other, unmoved(list, other))) {
    if (!has.has(id)) append(added, anchor, id)
  }
  return [0, ...list].flatMap((id) => [id, ...(added.get(id) ?? [])]).slice(1)
}

/** The list that items make when each names the one that it comes after, or 0. */
export function chain(afters: ReadonlyMap<number, number>): number[] {
  const followers = new Map<number, number[]>()
  // An item whose forerunner's row was deleted starts a piece of its own.
  for (const [id, after] of afters)
    append(followers, after === 0 || afters.has(after) ? after : -1, id)

  const list: number[] = []
  const waiting = [...(followers.get(-1) ?? []), ...(followers.get(0) ?? [])]
  for (let id = waiting.pop(); id !== undefined; id = waiting.pop()) {
    list.push(id)
    waiting.push(...(followers.get(id) ?? []))
  }
  return list
}

/** The reverse of `chain`. */
export function aftersIn(list: List): Map<number, number> {
  return new Map(list.map((id, index) => [id, list[index - 1] ?? 0]))
}

export function append(lists: Map<number, number[]>, key: number, id: number): void {
  const list = lists.get(key)
  if (list) list.push(id)
  else lists.set(key, [id])
}
