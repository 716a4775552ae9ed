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
