import { byId, chunks } from '../collections.js'

const GROWTH = 4
const LONGEST_CHUNK = 2000

/** Added to what should fill a page at the rate so far, to make one more call unlikely. */
const SPARE_ROWS = 16

/** How many rows a shortcut may bring at its first try. */
const FIRST_TRY = 500

/**
 * All the rows that one part of a filter could let through, in any order, if they are fewer than
 * `most`. It may bring others too. One that does not apply gives `undefined`, and reads nothing.
 */
export type Shortcut<Row> = (most: number) => Promise<Row[] | undefined>

/** A list that one index has in order, but mixed with rows that a filter leaves out. */
export interface Listing<Position, Row extends Position, Kept> {
  /** The next `limit` rows of that index. */
  readonly stretch: (after: Position | undefined, limit: number) => Promise<Row[]>
  readonly compare: (a: Position, b: Position) => number
  /** The whole filter, since a shortcut may bring rows from outside the index. It keeps the order. */
  readonly keep: (rows: Row[]) => Promise<Kept[]>
  readonly after?: Position
  /** How many are wanted. It is the first chunk, so the usual call reads no more than it shows. */
  readonly count: number
  readonly shortcuts: readonly Shortcut<Row>[]
  /** Few rows are likely to pass, so the shortcuts are tried before the index. */
  readonly isNarrow?: boolean
}

/**
 * What passes the filter, in order and a chunk at a time. Nobody knows beforehand whether the index
 * or a shortcut is quicker, so they take turns, each time with more rows. The whole costs a few
 * times what the quickest of them would have.
 */
export async function* inOrder<Position, Row extends Position, Kept>(
  listing: Listing<Position, Row, Kept>,
): AsyncGenerator<Kept[]> {
  const { stretch, compare, keep, count, shortcuts } = listing
  let { after, isNarrow: isSlow = false } = listing
  const shortlist = new Shortlist(shortcuts)

  for (let walked = 0, missing = count, limit = count; ;) {
    const all = isSlow && (await shortlist.after(walked))
    if (all) {
      const rest = all.filter((row) => after === undefined || compare(after, row) < 0)
      for (const rows of chunks(rest.sort(compare), FIRST_TRY)) yield await keep(rows)
      return
    }

    const rows = await stretch(after, limit)
    const kept = await keep(rows)
    yield kept

    after = rows[limit - 1]
    if (after === undefined) return
    // At this rate, a page takes more rows of the index than a shortcut may bring.
    isSlow = (count * limit) / kept.length > shortlist.most

    walked += limit
    missing -= kept.length
    const enough = missing > 0 ? Math.ceil((missing * limit) / kept.length) + SPARE_ROWS : Infinity
    limit = Math.min(nextChunkSize(limit), enough)
  }
}

/** The first `count` of what comes in chunks. */
export async function takeFirst<T>(all: AsyncIterable<T[]>, count: number): Promise<T[]> {
  const found: T[] = []
  for await (const chunk of all) if (found.push(...chunk) >= count) break
  return found.slice(0, count)
}

/** Joins lists that are each in id order, such as one for each value in an index. No row comes twice. */
export function firstById<Row extends { readonly id: number }>(
  lists: readonly (readonly Row[])[],
  { limit, descending }: { limit?: number; descending?: boolean } = {},
): Row[] {
  const rows = [...byId(lists.flat()).values()]
  return rows.sort((a, b) => (descending ? b.id - a.id : a.id - b.id)).slice(0, limit)
}

export function nextChunkSize(size: number): number {
  return Math.min(LONGEST_CHUNK, size * GROWTH)
}

/** The rows of a look-up with that `limit`, unless it may have cut them short. */
export function ifFewer<Row>(rows: Row[], limit: number): Row[] | undefined {
  return rows.length < limit ? rows : undefined
}

/** Tries the shortcuts beside a walk through an index, letting them bring more as the walk gets longer. */
export class Shortlist<Row> {
  /** How many rows the next try may bring. */
  most = FIRST_TRY
  private rows: Row[] | undefined
  private tryAt = 0

  constructor(private readonly shortcuts: readonly Shortcut<Row>[]) {}

  /** The rows of the first that has worked, by the time that the walk has taken so many rows. */
  async after(walked: number): Promise<Row[] | undefined> {
    if (this.rows || walked < this.tryAt) return this.rows

    for (const shortcut of this.shortcuts) this.rows ??= await shortcut(this.most)
    this.tryAt = this.most
    this.most *= GROWTH
    return this.rows
  }
}
