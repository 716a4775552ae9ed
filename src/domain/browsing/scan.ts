import { ancestorIds } from '../access/place.js'
import type { Scope } from '../commands/scope.js'
import { unique } from '../storage/collections.js'
import { type Creative, creatives, FEW } from '../tree/creatives.js'
import { see, type Seen } from '../tree/seen.js'

/** Those that the caller may read, and that lie under nothing archived. */
export async function seeInUse(scope: Scope, rows: readonly Creative[]): Promise<Seen[]> {
  const ancestors = await creatives.get(scope.tx, unique(rows.flatMap(ancestorIds)))
  const archived = new Set(ancestors.filter((row) => row.archived).map(({ id }) => id))
  return see(
    scope,
    rows.filter((row) => !row.archived && !ancestorIds(row).some((id) => archived.has(id))),
  )
}

/** Chunks start small, so that the usual call reads no more rows than it shows. */
export function nextChunkSize(size: number): number {
  return Math.min(FEW, size * 4)
}
