import { codePointStart, isoTime, toJson } from '../../core/index.js'
import { remarksText } from '../words.js'
import { startWithin } from './fitting.js'
import type { LineComment } from './remarks.js'
import type { Step, StepKind } from './steps.js'

/** A page with several steps has room for this much of each text. */
const LEAST_SHARE = 200

export interface ShownStep {
  readonly id: number
  readonly round: number
  readonly kind: StepKind
  /** Who did or reported it. */
  readonly by: string
  readonly at: string
  readonly commit?: string
  /** The agent's report, the check's output, the review's comments, or the cause. */
  readonly text?: string
  readonly line_comments?: readonly LineComment[]
  /** These two come with a part of a text, which then takes in the comments on lines. */
  readonly text_offset?: number
  readonly text_length?: number
}

interface Entry {
  readonly row: Step
  /** Without its text. */
  readonly bare: ShownStep
}

export function bareStep({ id, round, kind, commit, created_at }: Step, by = ''): ShownStep {
  return { id, round, kind, by, at: isoTime(created_at), ...(commit !== '' && { commit }) }
}

function textOf({ text, line_comments }: Step): string {
  return remarksText({ comments: text, line_comments })
}

/** The most that a step takes beside its text. */
export function asPart({ row, bare }: Entry): ShownStep {
  const { length } = textOf(row)
  return { ...bare, text: '', text_offset: length, text_length: length }
}

function whole({ row: { text, line_comments }, bare }: Entry): ShownStep {
  return {
    ...bare,
    ...(text !== '' && { text }),
    ...(line_comments.length > 0 && { line_comments }),
  }
}

/** The room that its whole text needs. */
function needOf(entry: Entry): number {
  return Math.max(0, toJson(whole(entry)).length - toJson(asPart(entry)).length)
}

/** With no offset, a check's output is cut to its end, where the result is. */
export function withText(entry: Entry, room: number, offset?: number): ShownStep {
  if (!offset && needOf(entry) <= room) return whole(entry)

  const all = textOf(entry.row)
  const isEndWanted = offset === undefined && entry.row.kind.includes('check')
  const from = isEndWanted ? endWithin(all, room) : codePointStart(all, offset ?? 0)
  const text = startWithin(all.slice(from), room)
  return { ...entry.bare, text, text_offset: from, text_length: all.length }
}

/** Where the longest end of a text begins whose JSON fits, at the start of a line if it has one. */
function endWithin(text: string, room: number): number {
  let from = Math.max(0, text.length - room)
  for (let over = 1; over > 0; from += Math.max(0, Math.ceil(over / 6)))
    over = toJson(text.slice(from)).length - 2 - room
  const line = text.indexOf('\n', from - 1) + 1
  return line > 0 && line < text.length ? line : codePointStart(text, from + 1)
}

/** Takes the newest steps that fit. Short texts are whole, and long ones share what is left. */
export function shareRoom(entries: readonly Entry[], room: number): ShownStep[] {
  const taken: Entry[] = []
  let left = room
  let promised = 0
  for (const entry of entries) {
    // The frame has room for the first.
    const size = taken.length === 0 ? 0 : toJson(asPart(entry)).length + 1
    promised += Math.min(LEAST_SHARE, needOf(entry))
    if (taken.length > 0 && size + promised > left) break
    left -= size
    taken.push(entry)
  }

  const shares = new Map<Entry, number>()
  for (const entry of taken.toSorted((a, b) => needOf(a) - needOf(b))) {
    const share = Math.min(needOf(entry), Math.floor(left / (taken.length - shares.size)))
    shares.set(entry, share)
    left -= share
  }
  return taken.map((entry) => withText(entry, shares.get(entry) ?? 0))
}
