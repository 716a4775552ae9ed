// The markers that git leaves in a file where it could not merge.
import { PleachError } from '../../../ports/index.js'

const ANY_MARKER = /(?:^\ufeff?|[\r\n])(?:<{7}|>{7})/
const OPENING = /^\ufeff?(<{7,})(?:[ \t]|\s*$)/
/** Without a name after it, this is a deep quote. */
const CLOSING = /^>{7,} [^\s>]/
const FENCE = /^[\s>]*(?:(?:[-+*]|\d{1,9}[.)])\s+)?(`{3,}(?!.*`)|~{3,})(.*)/

/** The indexes of a conflict's marker lines. */
export interface Hunk {
  readonly start: number
  /** Only in the styles `diff3` and `zdiff3`. */
  readonly base: number | undefined
  readonly middle: number
  readonly end: number
  /** It lies in a block of code, and so may be an example. */
  readonly isFenced: boolean
}

/** Each with its line end. None if the text has nothing like a marker. */
export function linesOf(text: string): string[] {
  return ANY_MARKER.test(text) ? text.split(/(?<=\n|\r(?!\n))/) : []
}

/** It refuses markers that make no whole conflict, as when one was half resolved by hand. */
export function hunksIn(lines: readonly string[]): Hunk[] {
  const hunks: Hunk[] = []
  let fence: string | undefined

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? ''
    const size = OPENING.exec(line)?.[1]?.length
    const marks = size === undefined ? undefined : marksFrom(lines, at, size)
    if (!marks) {
      if (!fence && (size !== undefined || CLOSING.test(line))) throw strayMarker(at)
      fence = fenceAfter(fence, line)
      continue
    }

    let isFenced = fence !== undefined
    for (const ours of lines.slice(at + 1, marks.base ?? marks.middle)) {
      fence = fenceAfter(fence, ours)
      isFenced &&= fence !== undefined
    }
    hunks.push({ ...marks, isFenced })
    at = marks.end
  }
  return hunks
}

/** Markdown would read them as headings and quotes, and both sides as one plan. */
export function refuseMarkers(text: string): void {
  const hunk = hunksIn(linesOf(text)).find(({ isFenced }) => !isFenced)
  if (hunk)
    throw new PleachError(
      'invalid',
      `Lines ${hunk.start + 1} to ${hunk.end + 1} are a conflict that git left. Resolve it and try again, or put it in a fenced block if it is an example.`,
    )
}

function marksFrom(
  lines: readonly string[],
  start: number,
  size: number,
): Omit<Hunk, 'isFenced'> | undefined {
  let base: number | undefined
  let middle: number | undefined

  for (let at = start + 1; at < lines.length; at++) {
    const line = (lines[at] ?? '').trimEnd()
    const is = (sign: string): boolean => line.split(' ', 1)[0] === sign.repeat(size)
    if (is('>')) return middle === undefined ? undefined : { start, base, middle, end: at }
    if (is('<')) return undefined
    if (is('|') && middle === undefined) base ??= at
    if (line === '='.repeat(size)) {
      // One of the two underlines a heading, and nothing says which.
      if (middle !== undefined) return undefined
      middle = at
    }
  }
  return undefined
}

/** The fence that is open after a line. */
function fenceAfter(open: string | undefined, line: string): string | undefined {
  const [, fence, rest = ''] = FENCE.exec(line) ?? []
  if (open === undefined) return fence
  return fence?.startsWith(open) && rest.trim() === '' ? undefined : open
}

function strayMarker(at: number): PleachError {
  return new PleachError(
    'invalid',
    `Line ${at + 1} is one of git's conflict markers, but the others do not fit it. Resolve that conflict by hand, remove its markers, and try again.`,
  )
}
