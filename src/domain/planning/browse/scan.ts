import { ancestorIds } from '../../access/index.js'
import { type Scope, unique } from '../../core/index.js'
import { type Creative, creatives, FEW, see, type Seen } from '../../tree/index.js'

/** Those that the caller may read, and that lie under nothing archived. */
export async function seeInUse(scope: Scope, rows: readonly Creative[]): Promise<Seen[]> {
  const inUse = (await withArchivedAbove(scope, rows)).filter((row) => !row.archived)
  return see(scope, inUse)
}

/** What lies under something archived was put away with it, and comes back marked so. */
export async function withArchivedAbove(
  { tx }: Scope,
  rows: readonly Creative[],
): Promise<Creative[]> {
  const stopped = rows.filter((row) => row.stopped_above)
  const ancestors = await creatives.get(tx, unique(stopped.flatMap(ancestorIds)))
  const archived = new Set(ancestors.filter((row) => row.archived).map(({ id }) => id))
  return rows.map((row) =>
    ancestorIds(row).some((id) => archived.has(id)) ? { ...row, archived: true } : row,
  )
}

/** Chunks start small, so that the usual call reads no more rows than it shows. */
export function nextChunkSize(size: number): number {
  return Math.min(FEW, size * 4)
}
