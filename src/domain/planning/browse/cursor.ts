import { damagedCursor, seal, unseal } from '../../core/index.js'

/** Where a list stopped: what its last row is sorted by. */
export type SortKey = readonly [number, number]

export function cursorAt(key: SortKey): string {
  return seal(key.join('.'))
}

export function readCursor(cursor: string | undefined): SortKey | undefined {
  if (cursor === undefined) return undefined
  const [, first, second] = /^(-?\d{1,15})\.(-?\d{1,15})$/.exec(unseal(cursor) ?? '') ?? []
  if (second === undefined) throw damagedCursor()
  return [Number(first), Number(second)]
}
