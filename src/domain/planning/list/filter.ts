import { isWithin } from '../../access/index.js'
import type { Scope } from '../../core/index.js'
import { type Creative, hasAnyTag, loadHolders, see, type Seen } from '../../tree/index.js'
import { type Standing, standingOf } from '../browse/rows.js'
import { withArchivedAbove } from '../browse/scan.js'

export interface ListFilter {
  readonly standings: readonly Standing[]
  readonly priorities: readonly number[]
  /** 0 for nobody. */
  readonly assigneeId?: number
  readonly tags: readonly string[]
  readonly under?: Creative
  readonly since?: number
  readonly before?: number
}

/** Those of the rows that pass the filter and that the caller may read, in the same order. */
export async function passing(
  scope: Scope,
  rows: readonly Creative[],
  filter: ListFilter,
): Promise<Seen[]> {
  const { standings, priorities, assigneeId, tags, under, since, before } = filter
  const holderOf = await loadHolders(scope, rows)
  const wanted = rows.filter(
    (row) =>
      row.origin_id === 0 &&
      priorities.includes(row.priority) &&
      row.updated_at >= (since ?? -Infinity) &&
      row.updated_at < (before ?? Infinity) &&
      (assigneeId === undefined || holderOf(row) === assigneeId) &&
      (tags.length === 0 || hasAnyTag(row, tags)) &&
      (!under || (row.id !== under.id && isWithin(row, under))),
  )

  const seen = await see(scope, await withArchivedAbove(scope, wanted))
  return seen.filter((one) => standings.includes(standingOf(one, holderOf(one.node) !== 0)))
}
