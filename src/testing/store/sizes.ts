import { LIMITS } from '../../domain/core/index.js'

/** The most that pleach asks of a store, as the port's doc comments state it. */
export const SIZES = {
  /** An image is one cell. */
  cellBytes: LIMITS.imageBytes.max,
  /** A call that waits for approval keeps its arguments in one cell. */
  textBytes: LIMITS.request.max,
  /** A script's step holds its arguments and its answer, at three bytes for a character. */
  rowBytes: 2 * 3 * LIMITS.stepChars.max,
  /** The path of a Creative: 100 ids of 16 digits. A folded name or email is shorter. */
  keyBytes: 1800,
  /** One import is one transaction, and its Creatives are later loaded as one subtree. */
  rows: LIMITS.importCreatives.max,
  /** What the domain writes, or searches for, in one call. */
  batch: 2000,
  searchedChars: LIMITS.text.max,
  wordChars: LIMITS.query.max,
  words: LIMITS.query.max / 2,
  columns: 40,
  indexes: 10,
  indexColumns: 4,
  nameChars: 24,
} as const
