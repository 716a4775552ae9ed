import type { ColumnType } from '../../../ports/index.js'

export interface Column<T> {
  readonly type: ColumnType
  /** Stored as JSON text, so that no adapter has to know of structured values. */
  readonly json?: true
  /** Never set: it only carries the type of the column's values. */
  readonly value?: T
}

export const integer: Column<number> = { type: 'integer' }
export const real: Column<number> = { type: 'real' }
export const text: Column<string> = { type: 'text' }
export const boolean: Column<boolean> = { type: 'boolean' }
export const bytes: Column<Uint8Array> = { type: 'bytes' }

export function oneOf<T extends string>(): Column<T> {
  return { type: 'text' }
}

export function json<T>(): Column<T> {
  return { type: 'text', json: true }
}
