import type { Reader } from '../../../ports/index.js'
import { isTrashed } from '../../access/index.js'
import { groupBy } from '../../core/index.js'
import { type Creative, creatives } from '../../tree/index.js'
import type { FieldChange } from './changes.js'
import type { Names } from './fields.js'
import { existing, type Written } from './names.js'

export const PUT_BEFORE = 'put before'

/** For what is put among siblings: the one that it comes before. The end needs no word. */
export async function placesOf(
  tx: Reader,
  { before, after }: Written,
  names: Names,
): Promise<Map<number, FieldChange[]>> {
  const isPlaced = (row: Creative) => {
    const was = before.get(row.id)
    if (!was) return before.has(row.parent_id) || !after.has(row.parent_id)
    const isMoved = was.parent_id !== row.parent_id || was.position !== row.position
    return isMoved && was.version !== row.version
  }
  const placed = [...after.values()].filter((row) => !isTrashed(row) && isPlaced(row))

  const places = new Map<number, FieldChange[]>()
  for (const row of placed) {
    if (before.get(row.id)?.parent_id === row.parent_id)
      places.set(row.id, [{ name: 'put', after: 'last' }])
  }
  for (const [path, own] of groupBy(placed, (row) => row.path)) {
    const ids = new Set(own.map(({ id }) => id))
    const first = own.reduce((least, row) => Math.min(least, row.position), Infinity)
    const siblings = await creatives.find(tx, { index: 'path', equal: [path], gte: [first] })
    for (const [at, { id }] of siblings.entries()) {
      const next = siblings[at + 1]
      if (!ids.has(id) || !next || (ids.has(next.id) && !places.has(id))) continue
      const named = after.has(next.id) ? names.creative(next.id) : existing(next)
      places.set(id, [{ name: PUT_BEFORE, after: [named] }])
    }
  }
  return places
}
