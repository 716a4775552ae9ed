import type { Reader } from '../../ports/index.js'
import { ancestorIds } from '../access/index.js'
import { byId, unique } from '../core/index.js'
import { type Creative, creatives } from './creatives.js'

/** Gives what puts any of the rows in the archive: itself, or its nearest archived ancestor. */
export async function loadArchivers(
  tx: Reader,
  rows: readonly Creative[],
): Promise<(creative: Creative) => Creative | undefined> {
  // An archived ancestor stops what is under it, so most rows need no look-up.
  const ids = unique(rows.filter((row) => row.stopped_above).flatMap(ancestorIds))
  const ancestors = byId(await creatives.get(tx, ids))

  return (creative) =>
    [...ancestorIds(creative).map((id) => ancestors.get(id)), creative].findLast(
      (row) => row?.archived,
    )
}
