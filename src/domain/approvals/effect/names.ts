import type { Reader } from '../../../ports/index.js'
import { actorsById, ancestorIds } from '../../access/index.js'
import { byId, unique } from '../../core/index.js'
import { type Creative, creatives, isLink } from '../../tree/index.js'
import type { Named } from './changes.js'
import type { Names } from './fields.js'

type Rows = ReadonlyMap<number, Creative>

/** The written Creatives. One that is new has no `before`. */
export interface Written {
  readonly before: Rows
  readonly after: Rows
}

/** The ids of a rehearsal are given again later, so what is new is numbered from 1. */
export async function loadNames(
  tx: Reader,
  { before, after }: Written,
  otherIds: readonly number[],
): Promise<Names> {
  const written = [...before.values(), ...after.values()]
  const mentioned = [
    ...written.flatMap((row) => [row.parent_id, row.origin_id, ...row.blocked_by]),
    ...otherIds,
  ]
  const unwritten = unique(mentioned).filter((id) => id !== 0 && !after.has(id))
  const others = byId(await creatives.get(tx, unwritten))
  const actors = await actorsById(
    tx,
    written.flatMap((row) => [row.owner_id, row.assignee_id]),
  )

  const created = [...after.values()].filter(({ id }) => !before.has(id))
  const fresh = new Map(created.map((row, at) => [row.id, { number: at + 1, title: titleOf(row) }]))
  return {
    creative(id) {
      const row = before.get(id) ?? others.get(id)
      return fresh.get(id) ?? (row ? existing(row) : { id, title: '' })
    },
    actor: (id) => actors.get(id)?.name ?? '',
  }
}

export function existing(row: Creative): Named {
  return { id: row.id, title: titleOf(row) }
}

function titleOf(row: Creative): string {
  return isLink(row) ? 'A link' : row.title
}

/** The Creative itself, or for a new one the nearest above it that is not new. */
export function existingAt(id: number, { before, after }: Written): number {
  const isNew = (other: number) => after.has(other) && !before.has(other)
  const row = after.get(id)
  if (!row || !isNew(id)) return id
  return ancestorIds(row).findLast((above) => !isNew(above)) ?? 0
}
