import type { Entry } from './walk.js'

/** An entry in one format, as far as its text is given. */
export interface Piece<Item> {
  readonly entry: Entry
  readonly item: Item
  /** The characters that it adds to the answer. */
  readonly cost: number
}

/** An entry with all that was loaded for it. */
export interface Draft<Item> {
  /** What may have to be spread over pages: the description, or nothing. */
  readonly text: string
  /** With `isPart`, the text from `start` to `end` is not all of it. */
  piece(part: { start: number; end: number; isPart: boolean }): Promise<Piece<Item>>
}

/** One of the formats of a retrieval. */
export interface View<Item, Answer> {
  /** Less than the entry will cost, known before anything is loaded for it. */
  leastCost(entry: Entry): number
  load(entries: readonly Entry[]): Promise<(entry: Entry) => Draft<Item>>
  /** What an answer takes beside its entries. */
  frameCost(nextCursor: string | undefined): number
  answer(pieces: readonly Piece<Item>[], nextCursor: string | undefined): Answer
}

export interface ViewOptions {
  readonly id?: number
  readonly include_comments: boolean
  readonly include_archived?: boolean
  readonly include_version?: boolean
  readonly html?: boolean
  readonly max_chars: number
}
