import { budgetTooSmall, longestFit, toJson } from '../../core/index.js'
import type { HistoryEntry } from './history-entries.js'

/** What an answer takes beside its entries, at most. */
const FRAME_COST = 120

export interface Position {
  readonly version: number
  readonly offset: number
}

/** As many entries as the budget holds; or a part of the first, if it alone is too long. */
export function fitPage(
  entries: readonly HistoryEntry[],
  offset: number,
  limit: number,
  maxChars: number,
): { history: HistoryEntry[]; next?: Position } {
  const history: HistoryEntry[] = []
  let room = maxChars - FRAME_COST

  for (const [at, entry] of entries.entries()) {
    const start = at === 0 ? offset : 0
    const text = entry.previous_description ?? ''
    const part = (piece: string): HistoryEntry =>
      piece.length === text.length
        ? entry
        : {
            ...entry,
            previous_description: piece,
            description_offset: start,
            description_length: text.length,
          }

    const rest = part(text.slice(start))
    const cost = toJson(rest).length + 1
    if (at < limit && cost <= room) {
      history.push(rest)
      room -= cost
      continue
    }
    if (at > 0) return { history, next: { version: entry.version, offset: 0 } }

    const piece = longestFit(
      text.slice(start, start + maxChars),
      (candidate) => toJson(part(candidate)).length < room,
    )
    if (piece === '') throw budgetTooSmall(toJson(part('')).length + 2 * FRAME_COST)
    return {
      history: [part(piece)],
      next: { version: entry.version, offset: start + piece.length },
    }
  }
  return { history }
}
