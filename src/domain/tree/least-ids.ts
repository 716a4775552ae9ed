import type { Writer } from '../../ports/index.js'
import { ancestorIds } from '../access/index.js'
import { type Creative, creatives } from './creatives.js'
import type { WorkingSet } from './working-set.js'

type Bounded = Pick<Creative, 'id' | 'least_id'>

/** Nothing in the subtree has a lower id, so a walk by id skips all that is older than a project. */
export function leastIdWithin({ id, least_id }: Bounded): number {
  return least_id || id
}

/** For rows that have come to a place. Only what is older than its new ancestors changes them. */
export function lowerLeastIds(
  arrived: Iterable<Pick<Creative, 'id' | 'path'>>,
  rowAt: (id: number) => Bounded | undefined,
): void {
  for (const row of arrived) {
    for (const id of ancestorIds(row)) {
      const ancestor = id > row.id ? rowAt(id) : undefined
      if (ancestor && row.id < leastIdWithin(ancestor)) ancestor.least_id = row.id
    }
  }
}

/** It follows `settleReadiness`, which loads the ancestors of all that has a new place. */
export function settleLeastIds(set: WorkingSet): void {
  const arrived = set.all().filter((row) => set.before(row)?.path !== row.path)
  lowerLeastIds(arrived, (id) => (set.has(id) ? set.get(id) : undefined))
}

export async function fillLeastIds(tx: Writer): Promise<void> {
  const above = new Map<number, Bounded>()
  const rowAt = (id: number) => above.get(id) ?? above.set(id, { id, least_id: 0 }).get(id)
  for await (const rows of creatives.scan(tx)) lowerLeastIds(rows, rowAt)
  await creatives.update(tx, [...above.values()])
}
