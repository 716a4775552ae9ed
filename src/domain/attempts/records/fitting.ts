import { budgetTooSmall, longestFit, toJson } from '../../core/index.js'

/** The least text that a page must have room for, so that reading always gets on. */
const LEAST_TEXT = 40
/** A frame that names `max_chars` grows when the caller raises that. */
const MORE_DIGITS = 3

/** The room in a budget beside an answer's frame. One character is for a terminal's line break. */
export function roomBeside(frame: unknown, maxChars: number): number {
  const used = toJson(frame).length + 1
  if (used + LEAST_TEXT > maxChars) throw budgetTooSmall(used + LEAST_TEXT + MORE_DIGITS)
  return maxChars - used
}

/** The longest start of a text whose JSON fits. Where it has to be cut, that is after a line if it can be. */
export function startWithin(text: string, room: number): string {
  const fits = (part: string) => toJson(part).length - 2 <= room
  if (text.length <= room && fits(text)) return text

  const start = longestFit(text.slice(0, room + 1), fits)
  return start.slice(0, start.lastIndexOf('\n') + 1) || start
}
