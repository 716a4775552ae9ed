export function unique<T>(values: Iterable<T>): T[] {
  return [...new Set(values)]
}

export function byId<T extends { readonly id: number }>(rows: Iterable<T>): Map<number, T> {
  const map = new Map<number, T>()
  for (const row of rows) map.set(row.id, row)
  return map
}

export function groupBy<T, K>(values: Iterable<T>, keyOf: (value: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>()
  for (const value of values) {
    const key = keyOf(value)
    const group = groups.get(key)
    if (group) group.push(value)
    else groups.set(key, [value])
  }
  return groups
}

export function* chunks<T>(values: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < values.length; start += size) {
    yield values.slice(start, start + size)
  }
}

/** For a value whose absence would be a bug, such as the row that another row names. */
export function present<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Error(`Missing ${what}`)
  return value
}

/** The most items that both lists have in the same order. The others that both have were moved. */
export function unmoved(before: readonly number[], after: readonly number[]): Set<number> {
  interface Run {
    readonly id: number
    readonly place: number
    readonly previous: Run | undefined
  }
  const places = new Map(before.map((id, place) => [id, place]))
  // For each length, the run of that length that ends earliest in `before`.
  const runs: Run[] = []

  for (const id of after) {
    const place = places.get(id)
    if (place === undefined) continue

    const endsEarlier = (run: Run | undefined): boolean => (run?.place ?? -1) < place
    let high = runs.length
    let low = endsEarlier(runs.at(-1)) ? high : 0
    while (low < high) {
      const middle = (low + high) >> 1
      if (endsEarlier(runs[middle])) low = middle + 1
      else high = middle
    }
    runs[low] = { id, place, previous: runs[low - 1] }
  }

  const ids = new Set<number>()
  for (let run = runs.at(-1); run; run = run.previous) ids.add(run.id)
  return ids
}
