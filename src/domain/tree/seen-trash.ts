import { allows, loadAccess, lower, pathUnder, type Place } from '../access/index.js'
import type { Level, Scope } from '../core/index.js'
import type { Creative } from './creatives.js'
import { Trails } from './former-places.js'

/** A Creative in the trash that the caller may read. */
export interface Trashed {
  readonly creative: Creative
  /** The nearest of its former ancestors that is in the tree. */
  readonly home: Creative | undefined
  readonly level: Level
}

/** Access counts both where each one was and where it would come back. */
export async function seeTrashed(
  { tx, actor }: Scope,
  rows: readonly Creative[],
): Promise<Trashed[]> {
  const trails = await new Trails(tx).load(rows)
  const homes = rows.map((row) => trails.homeOf(row).home)
  const places = rows.map((row, at): Place => ({
    id: row.id,
    path: pathUnder(homes[at]),
    owner_id: homes[at]?.owner_id ?? row.owner_id,
  }))
  const access = await loadAccess(tx, [...rows, ...places], actor)

  return rows.flatMap((creative, at) => {
    const was = access.level(actor, creative)
    const level = lower(was, access.level(actor, places[at] ?? creative))
    return allows(level, 'read') ? { creative, home: homes[at], level } : []
  })
}
