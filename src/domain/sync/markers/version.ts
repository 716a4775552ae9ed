import { type Hunk, isRule, type PlanFile } from '../../planning/index.js'
import { type Entry, type Side, sideOf } from '../match/entry.js'
import { asKnown, readItem } from '../match/match.js'

const BOX = /[[［][^\]］]{0,7}[\]］]|[☐☑☒]/
const LIST_NUMBER = /^(\s*)\d+(?=[.)]\s)/
const DEFINITION = /^ {0,3}\[[^\]]+\]: /

export type Reader = (text: string) => Promise<PlanFile>

export interface Line {
  /** With its line end. */
  readonly text: string
  /** Its index in the file with the markers. */
  readonly at: number
}

/** The lines of an item without those of its children. */
export interface Chunk {
  /** The blank lines, rules and link definitions before it. */
  readonly gap: readonly Line[]
  readonly own: readonly Line[]
}

/** The whole file as one side of the conflicts has it. */
export interface Version extends Side {
  readonly file: PlanFile
  readonly lines: readonly Line[]
  readonly chunks: ReadonlyMap<Entry, Chunk>
  /** What follows the last item. */
  readonly tail: readonly Line[]
}

/** The lines of ours and of theirs. */
export function sidesOf(texts: readonly string[], hunks: readonly Hunk[]): [Line[], Line[]] {
  const lines = texts.map((text, at) => ({ text, at }))
  const side = (linesIn: (hunk: Hunk) => Line[]): Line[] => [
    ...lines.slice(0, hunks[0]?.start),
    ...hunks.flatMap((hunk, at) => [
      ...linesIn(hunk),
      ...lines.slice(hunk.end + 1, hunks[at + 1]?.start),
    ]),
  ]
  return [
    side(({ start, base, middle }) => lines.slice(start + 1, base ?? middle)),
    side(({ middle, end }) => lines.slice(middle + 1, end)),
  ]
}

export async function readVersion(lines: readonly Line[], read: Reader): Promise<Version> {
  const file = await read(textOf(lines))
  const { top, entries } = sideOf(file.items.map(readItem).map(asKnown))
  const starts = [0, ...file.items.map(({ line }) => line - 1)]

  const chunks = new Map<Entry, Chunk>()
  let gap: Line[] = []
  for (const [at, entry] of [top, ...entries].entries()) {
    const span = lines.slice(starts[at], starts[at + 1])
    const end = span.findLastIndex(({ text }) => !isFiller(text)) + 1
    const own = span.slice(0, entry === top ? end : Math.max(1, end))
    chunks.set(entry, { gap, own })
    gap = span.slice(own.length)
  }
  return { file, lines, top, entries, chunks, tail: gap }
}

export function textOf(lines: readonly Line[]): string {
  return lines.map(({ text }) => text).join('')
}

/** A line without what a tick or an added neighbour changes in it. */
export function gistOf(text: string): string {
  return text.replace('\ufeff', '').replace(BOX, '[]').replace(LIST_NUMBER, '$1#').trimEnd()
}

function isFiller(text: string): boolean {
  return text.trim() === '' || isRule(text.trim()) || DEFINITION.test(text)
}
