import { present, unique } from '../../../domain/core/index.js'
import type { Key, Query, Row, TableSchema } from '../../../ports/index.js'
import { compareTuples } from '../kit/order.js'
import { BOUNDS, indexColumns, keySet } from '../kit/ranges.js'
import { copyOf, sizeOfAll } from './cells.js'

// Bulk work is left to the server, so that keeping track costs little time and memory.
const MOST_AT_ONCE = 200
const MOST_ANSWERS = 32
const MOST_BYTES = 2_000_000

const IS_WITHIN = {
  gt: (order: number) => order > 0,
  gte: (order: number) => order >= 0,
  lt: (order: number) => order < 0,
  lte: (order: number) => order <= 0,
}

interface Answer {
  readonly query: Query
  readonly ids: readonly number[]
}

/**
 * What a transaction has read of one table, with its own writes applied. Its snapshot shows no
 * other change, so the server would give the same. A look-up gives `undefined` for "ask the server".
 */
export class KnownRows {
  /** An answer that was asked for before the latest write is out of date. */
  writes = 0
  /** Holds `undefined` for an id that is known to have no row. */
  private readonly rows = new Map<number, Row | undefined>()
  private answers: Answer[] = []
  private size = 0

  constructor(readonly table: TableSchema) {}

  find(query: Query): Row[] | undefined {
    if (keyCount(query) > MOST_AT_ONCE) return undefined

    const named = idsNamedBy(query)
    const ids = named?.every((id) => this.rows.has(id))
      ? named
      : this.answers.findLast((answer) => covers(answer, query))?.ids
    return ids && this.select(query, ids).map(copyOf)
  }

  /** Gives whether the answer was small enough to keep. */
  learn(query: Query, rows: readonly Row[]): boolean {
    if (keyCount(query) > MOST_AT_ONCE || !this.makeRoom(rows)) return false

    const named = idsNamedBy(query)
    for (const id of named ?? []) this.rows.set(id, undefined)
    for (const row of rows) this.rows.set(row.id, copyOf(row))
    if (named) return true

    const answer = { query: structuredClone(query), ids: rows.map(({ id }) => id) }
    this.answers = [...this.answers, answer].slice(-MOST_ANSWERS)
    return true
  }

  insert(rows: readonly Row[]): void {
    this.writes += 1
    if (!this.makeRoom(rows)) return this.forget()

    for (const row of rows) this.rows.set(row.id, copyOf(row))
    const added = rows.map(({ id }) => id)
    this.answers = this.answers
      .map(({ query, ids }) => ({
        query,
        ids: this.select(query, [...ids, ...added]).map(({ id }) => id),
      }))
      .filter(({ ids }) => ids.length <= MOST_AT_ONCE)
  }

  update(changes: readonly Row[]): void {
    this.writes += 1
    if (!this.makeRoom(changes)) return this.forget()

    for (const change of changes) {
      const row = this.rows.get(change.id)
      if (row) this.rows.set(row.id, { ...row, ...copyOf(change) })
    }
    // A row that was never read may have moved into a range.
    const isChanged = (column: string) => changes.some((change) => column in change)
    this.answers = this.answers.filter(
      ({ query }) => !this.table.indexes[query.index]?.columns.some(isChanged),
    )
  }

  forget(): void {
    this.writes += 1
    this.rows.clear()
    this.answers = []
    this.size = 0
  }

  private makeRoom(rows: readonly Row[]): boolean {
    const size = rows.length > MOST_AT_ONCE ? Infinity : 8 + sizeOfAll(rows)
    if (size > MOST_BYTES) return false

    if (this.size + size > MOST_BYTES) this.forget()
    this.size += size
    return true
  }

  private select(query: Query, ids: readonly number[]): Row[] {
    const columns = indexColumns(this.table, query.index)
    const direction = query.descending ? -1 : 1
    return unique(ids)
      .flatMap((id) => this.rows.get(id) ?? [])
      .map((row) => ({ row, key: columns.map((column) => keyIn(row, column)) }))
      .filter(({ key }) => isInRange(key, query))
      .sort((a, b) => direction * compareTuples(a.key, b.key))
      .slice(0, query.limit)
      .map(({ row }) => row)
  }
}

function keyIn(row: Row, column: string): Key {
  const value = row[column]
  return present(typeof value === 'object' ? undefined : value, `key in ${column}`)
}

function isInRange(key: readonly Key[], query: Query): boolean {
  const { equal = [] } = query
  return (
    equal.every((keys, at) => keySet(keys).some((one) => one === key[at])) &&
    BOUNDS.every((name) => {
      const bound = query[name]
      const part = key.slice(equal.length, equal.length + (bound?.length ?? 0))
      return !bound || IS_WITHIN[name](compareTuples(part, bound))
    })
  )
}

/** Whether the answer holds every row that the query gives. */
function covers({ query: asked, ids }: Answer, query: Query): boolean {
  if (asked.index !== query.index || !hasKeysOf(asked, query)) return false

  const isWhole = asked.limit === undefined || ids.length < asked.limit
  if (isWhole && !hasBounds(asked)) return true
  if (boundsOf(asked) !== boundsOf(query)) return false
  return (
    isWhole ||
    (hasKeysOf(query, asked) &&
      Boolean(asked.descending) === Boolean(query.descending) &&
      (query.limit ?? Infinity) <= ids.length)
  )
}

function hasKeysOf(wide: Query, narrow: Query): boolean {
  return (wide.equal ?? []).every((keys, at) => {
    const wanted = narrow.equal?.[at]
    return wanted !== undefined && keySet(wanted).every((key) => keySet(keys).includes(key))
  })
}

function hasBounds(query: Query): boolean {
  return BOUNDS.some((name) => query[name])
}

/** With the column at which they start. */
function boundsOf(query: Query): string {
  return JSON.stringify([query.equal?.length ?? 0, ...BOUNDS.map((name) => query[name])])
}

function keyCount({ equal = [] }: Query): number {
  return equal.reduce<number>((count, keys) => count + keySet(keys).length, 0)
}

/** For a query that is a `get`. */
function idsNamedBy(query: Query): readonly number[] | undefined {
  const [keys] = query.equal ?? []
  if (query.index !== 'id' || keys === undefined || query.limit !== undefined || hasBounds(query))
    return undefined

  const ids = keySet(keys)
  return ids.every((id) => typeof id === 'number') ? ids : undefined
}
