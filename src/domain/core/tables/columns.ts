import type { ColumnType } from '../../../ports/index.js'

/** What a host's row can belong to. */
export type Owner = 'creative' | 'topic' | 'message'

export interface Column<T> {
  readonly type: ColumnType
  /** Stored as JSON text, so that no adapter has to know of structured values. */
  readonly json?: true
  readonly belongsTo?: Owner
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

/** The id of what a host's row belongs to, or 0. The row is erased with it. */
export function belongsTo(owner: Owner): Column<number> {
  return { type: 'integer', belongsTo: owner }
}
