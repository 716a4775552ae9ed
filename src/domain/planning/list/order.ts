import { damagedCursor, seal, unseal } from '../../core/index.js'
import type { Creative } from '../../tree/index.js'

export const ORDERS = ['updated', 'priority'] as const
export type Order = (typeof ORDERS)[number]

/** What a list is sorted by, and so where a page stopped. */
export type Position = Pick<Creative, 'priority' | 'updated_at' | 'id'>

/** The latest change first, within each priority if that is the order. */
export function comparer(order: Order): (a: Position, b: Position) => number {
  return (a, b) =>
    (order === 'priority' ? a.priority - b.priority : 0) ||
    b.updated_at - a.updated_at ||
    b.id - a.id
}

export function cursorAt(order: Order, { priority, updated_at, id }: Position): string {
  return seal([order, priority, updated_at, id].join('.'))
}

/** A cursor of the other order is refused, since it would skip rows. */
export function readCursor(order: Order, cursor: string): Position {
  const [, held, priority, time, id] =
    /^(\w+)\.(\d)\.(-?\d{1,16})\.(\d{1,15})$/.exec(unseal(cursor) ?? '') ?? []
  if (held !== order) throw damagedCursor()
  return { priority: Number(priority), updated_at: Number(time), id: Number(id) }
}
