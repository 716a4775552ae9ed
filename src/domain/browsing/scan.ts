import type { Reader } from '../../ports/index.js'
import { ancestorIds } from '../access/place.js'
import type { Scope } from '../commands/scope.js'
import { unique } from '../storage/collections.js'
import { type Creative, creatives, descendantsOf } from '../tree/creatives.js'
import { see, type Seen } from '../tree/seen.js'

/** A subtree below this size is quicker to load than to look for in an index of the whole tree. */
export const FEW = 2000

export async function smallSubtree(
  tx: Reader,
  top: Creative | undefined,
): Promise<Creative[] | undefined> {
  if (!top || top.children >= FEW) return undefined
  const rows = await descendantsOf(tx, top, FEW)
  return rows.length < FEW ? [top, ...rows] : undefined
}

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
