import { ancestorIds } from '../../access/index.js'
import { type Scope, unique } from '../../core/index.js'
import { type Creative, creatives, FEW, see, type Seen } from '../../tree/index.js'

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
