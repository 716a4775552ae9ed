import { diffArrays, diffWordsWithSpace } from 'diff'

/** A comparison costs the texts' length times their differences, so each has a time of its own. */
const LINES_MS = 150
const WORDS_MS = 150
/** Below this share of common text, marks on the words would only be noise. */
const ALIKE = 0.3
/** Unchanged lines that stay in view on each side of a change. */
const CONTEXT = 3

export interface Piece {
  readonly text: string
  readonly isChanged: boolean
}

export interface Row {
  readonly kind: 'same' | 'removed' | 'added'
  readonly pieces: readonly Piece[]
}

/** Every line of both texts, in order. Where time runs out, more is called changed than has to be. */
export function diffRows(before: string, after: string): Row[] {
  const changes = compareLines(linesOf(before), linesOf(after))
  const deadline = Date.now() + WORDS_MS

  return changes.flatMap(({ same, removed, added }) => {
    const marked = removed.map((line, at) => compareWords(line, added[at], deadline))
    return [
      ...same.map((line) => rowOf('same', line)),
      ...removed.map((line, at) => rowOf('removed', line, marked[at]?.removed)),
      ...added.map((line, at) => rowOf('added', line, marked[at]?.added)),
    ]
  })
}

/** A run of unchanged lines that lies far from every change gives way to its length. */
export function folded(rows: readonly Row[]): (Row | number)[] {
  const shown: (Row | number)[] = []
  for (const [at, row] of rows.entries()) {
    const around = rows.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1)
    const last = shown.at(-1)
    if (around.some(({ kind }) => kind !== 'same')) shown.push(row)
    else if (typeof last === 'number') shown[shown.length - 1] = last + 1
    else shown.push(1)
  }
  return shown
}

/** Lines that both texts have, and then those that were replaced. */
interface Stretch {
  readonly same: string[]
  removed: string[]
  added: string[]
}

function compareLines(before: string[], after: string[]): Stretch[] {
  const changes = diffArrays(before, after, { timeout: LINES_MS })
  if (!changes) return [{ same: [], removed: before, added: after }]

  let last: Stretch = { same: [], removed: [], added: [] }
  const stretches = [last]
  for (const { value, removed, added } of changes) {
    if (removed) last.removed = last.removed.concat(value)
    else if (added) last.added = last.added.concat(value)
    else stretches.push((last = { same: value, removed: [], added: [] }))
  }
  return stretches
}

function compareWords(
  before: string,
  after: string | undefined,
  deadline: number,
): { removed: Piece[]; added: Piece[] } | undefined {
  const timeout = deadline - Date.now()
  if (after === undefined || timeout <= 0) return undefined

  const changes = diffWordsWithSpace(before, after, { timeout })
  if (!changes) return undefined

  const common = changes.filter(({ added, removed }) => !added && !removed)
  const commonLength = common.reduce((sum, { value }) => sum + value.length, 0)
  if (commonLength < ALIKE * Math.min(before.length, after.length)) return undefined

  const without = (side: 'added' | 'removed'): Piece[] =>
    changes
      .filter((change) => !change[side])
      .map(({ value, added, removed }) => ({ text: value, isChanged: added || removed }))
  return { removed: without('added'), added: without('removed') }
}

function rowOf(kind: Row['kind'], text: string, pieces?: readonly Piece[]): Row {
  return { kind, pieces: pieces ?? [{ text, isChanged: false }] }
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.split('\n')
}
