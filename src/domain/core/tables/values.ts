import type { ColumnType, Value } from '../../../ports/index.js'

/** What a new column holds in the rows that were there before it. */
export const EMPTY_VALUES: Readonly<Record<ColumnType, Value>> = {
  integer: 0,
  real: 0,
  text: '',
  boolean: false,
  bytes: new Uint8Array(),
}

/** Negative zero as zero, since not every engine can tell them apart. */
export function storedValue(value: Value): Value {
  return value === 0 ? 0 : value
}
