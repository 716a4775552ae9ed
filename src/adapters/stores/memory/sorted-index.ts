import btree from 'sorted-btree'
import type { Key, Query, Row } from '../../../ports/index.js'
import { keySet } from '../kit/ranges.js'
import { compareTuples, HIGHEST, LOWEST, type Tuple } from '../kit/order.js'

// The package is CommonJS: Node gives its whole exports as the default, and Vite gives the class.
const BTree = typeof btree === 'function' ? btree : btree.default

/** The rows of a table in the order of one index. */
export class SortedIndex {
  private readonly tree = new BTree<Tuple, Row>(undefined, compareTuples)

  constructor(
    private readonly columns: readonly string[],
    private readonly unique: boolean,
  ) {}

  /** Adds, replaces or removes one row. */
  replace(before: Row | undefined, after: Row | undefined): void {
    // `set` says whether the key is new. Most updates leave it as it is.
    const isNewKey = !after || this.tree.set(this.keyOf(after), after)
    if (before && isNewKey) this.tree.delete(this.keyOf(before))
  }

  clashesWith(row: Row): boolean {
    if (!this.unique) return false
    const [holder] = this.scan({ equal: this.keyOf(row).slice(0, -1) })
    return holder !== undefined && holder.id !== row.id
  }

  *scan(query: Omit<Query, 'index' | 'limit'>): Generator<Row> {
    const prefixes = combinations((query.equal ?? []).map(keySet)).sort(compareTuples)
    if (query.descending) prefixes.reverse()

    for (const prefix of prefixes) {
      const lows: Tuple[] = [[...prefix, ...(query.gte ?? []), LOWEST]]
      const highs: Tuple[] = [[...prefix, ...(query.lte ?? []), HIGHEST]]
      if (query.gt) lows.push([...prefix, ...query.gt, HIGHEST])
      if (query.lt) highs.push([...prefix, ...query.lt, LOWEST])

      const low = lows.reduce((a, b) => (compareTuples(a, b) > 0 ? a : b))
      const high = highs.reduce((a, b) => (compareTuples(a, b) < 0 ? a : b))
      const entries = query.descending ? this.tree.entriesReversed(high) : this.tree.entries(low)
      for (const [key, row] of entries) {
        if (compareTuples(key, low) < 0 || compareTuples(key, high) > 0) break
        yield row
      }
    }
  }

  private keyOf(row: Row): Key[] {
    return this.columns.map((column) => {
      const value = row[column]
      if (value === undefined || typeof value === 'object') {
        throw new Error(`Column ${column} holds nothing that an index can sort`)
      }
      return value
    })
  }
}

function combinations(sets: readonly (readonly Key[])[]): Key[][] {
  return sets.reduce<Key[][]>(
    (prefixes, set) =>
      prefixes.flatMap((prefix) => [...new Set(set)].map((key) => [...prefix, key])),
    [[]],
  )
}
