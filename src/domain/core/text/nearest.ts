const LONGEST_COMPARED = 64

/** The candidate that `word` is most likely a misspelling of, if any is close. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const target = bare(word.slice(0, LONGEST_COMPARED))
  const ranked = candidates
    .map((candidate) => ({ candidate, distance: distanceTo(target, bare(candidate)) }))
    .toSorted((a, b) => a.distance - b.distance)

  const best = ranked[0]
  return best && best.distance <= Math.max(1, target.length / 3) ? best.candidate : undefined
}

function bare(word: string): string {
  return word.toLowerCase().replace(/[-_]/g, '')
}

function distanceTo(target: string, candidate: string): number {
  const edits = editDistance(target, candidate)
  const isPart = target.length > 1 && (candidate.includes(target) || target.includes(candidate))
  // A part of a name, such as `parent` for `parent_id`, counts as less than one typo.
  return isPart ? edits / (edits + 1) : edits
}

/** Two swapped letters are one typo. */
export function editDistance(a: string, b: string): number {
  let earlier: number[] = []
  let previous = Array.from({ length: b.length + 1 }, (_, index) => index)
  for (let row = 1; row <= a.length; row++) {
    const current = [row]
    for (let column = 1; column <= b.length; column++) {
      const replace = (previous[column - 1] ?? 0) + (a[row - 1] === b[column - 1] ? 0 : 1)
      const isSwap = a[row - 1] === b[column - 2] && a[row - 2] === b[column - 1]
      const swap = isSwap ? (earlier[column - 2] ?? Infinity) + 1 : Infinity
      current.push(
        Math.min(replace, swap, (previous[column] ?? 0) + 1, (current[column - 1] ?? 0) + 1),
      )
    }
    earlier = previous
    previous = current
  }
  return previous[b.length] ?? 0
}
