import { diffArrays } from 'diff'

/** Beyond this many changed lines, two edits are not worth fitting together. */
const MOST_CHANGED = 2000

/** The lines from `start` up to `end` give way to others. */
interface Splice {
  readonly start: number
  end: number
  readonly lines: string[]
}

/** Two edits of one text as one, unless both changed the same line. Additions at one place both stay. */
export function combine(base: string, theirs: string, mine: string): string | undefined {
  const lines = base.split('\n')
  const [first, second] = [splicesOf(lines, theirs), splicesOf(lines, mine)]
  if (!first || !second) return undefined

  const isTheirs = new Set(first.map((splice) => JSON.stringify(splice)))
  const splices = [...first, ...second.filter((splice) => !isTheirs.has(JSON.stringify(splice)))]
  const parts: string[][] = []
  let at = 0
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (splice.start < at) return undefined
    parts.push(lines.slice(at, splice.start), splice.lines)
    at = splice.end
  }
  return [...parts, lines.slice(at)].flat().join('\n')
}

function splicesOf(base: string[], edited: string): Splice[] | undefined {
  const changes = diffArrays(base, edited.split('\n'), { maxEditLength: MOST_CHANGED })
  if (!changes) return undefined

  const splices: Splice[] = []
  let at = 0
  for (const { added, removed, value } of changes) {
    const end = added ? at : at + value.length
    if (added || removed) {
      const last = splices.at(-1)
      const lines = added ? value : []
      if (last?.end === at) {
        last.end = end
        last.lines.push(...lines)
      } else splices.push({ start: at, end, lines })
    }
    at = end
  }
  return splices
}
