import { isTrashed } from '../access/index.js'
import type { Creative } from './creatives.js'

/** Progress is summed in these units. */
const UNITS = 1e15

/** What a Creative adds to its parent's counters. */
export interface Weight {
  readonly parentId: number
  readonly archived: boolean
  readonly counted: boolean
  readonly progress: number
  /** A link has none, so nothing counts twice. */
  readonly spent: string
}

export function weightOf(creative: Creative | undefined): Weight | undefined {
  if (!creative || creative.parent_id === 0 || isTrashed(creative)) return undefined
  const { parent_id, archived, progress, spent } = creative
  return { parentId: parent_id, archived, counted: isCounted(creative), progress, spent }
}

/** A note is no work itself, but counts for the work under it. */
function isCounted({ note, archived, counted_children }: Creative): boolean {
  return !archived && (!note || counted_children > 0)
}

/** Whether a change has taken the last task from a finished group. */
export function lostFinishedWork(before: Creative | undefined, row: Creative): boolean {
  const wasFinishedGroup = before?.progress === 1 && before.counted_children > 0
  return wasFinishedGroup && row.counted_children === 0 && !isTrashed(row)
}

export function isSameWeight(a: Weight | undefined, b: Weight | undefined): boolean {
  return (
    a?.parentId === b?.parentId &&
    a?.archived === b?.archived &&
    a?.counted === b?.counted &&
    a?.progress === b?.progress &&
    a?.spent === b?.spent
  )
}

export function addWeight(parent: Creative, weight: Weight, sign: 1 | -1): void {
  parent.children += sign
  if (weight.archived) parent.archived_children += sign
  if (!weight.counted) return

  parent.counted_children += sign
  if (weight.progress === 1) parent.done_children += sign
  const units = BigInt(sign * Math.round(weight.progress * UNITS))
  parent.progress_sum = String(BigInt(parent.progress_sum) + units)
}

/** The mean of the counted children, and 1 only when every one of them is done. */
export function progressOf(creative: Creative): number {
  const { counted_children, done_children, progress_sum } = creative
  if (counted_children === 0) return creative.own_progress
  if (done_children === counted_children) return 1
  return Math.min(Number(progress_sum) / (counted_children * UNITS), 1 - 1 / UNITS)
}

/** What a link takes over from its origin. */
export function mirrorOf(origin: Creative): Pick<Creative, 'progress' | 'note'> {
  return { progress: origin.progress, note: !isCounted(origin) }
}

/** Never 100 for what is not done. */
export function percent(progress: number): number {
  return progress === 1 ? 100 : Math.min(99, Math.round(progress * 100))
}

/** `50%`; or `note`, since a note has no progress to show. */
export function progressMark({ note, progress }: { note?: boolean; progress: number }): string {
  return note ? 'note' : `${percent(progress)}%`
}
