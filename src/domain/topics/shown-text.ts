import { LIMITS, type Scope } from '../core/index.js'
import { loadStretch } from './contents.js'
import { withUrlsUnder } from './image-markers.js'
import type { Message } from './messages.js'

/** No message's markers take more: a name grows sixfold if all of it is escaped. */
const MARKERS_LENGTH = LIMITS.images.max * (LIMITS.name.max * 6 + 200)

/**
 * A stretch that covers `from` to `to` of the content as this caller sees it, and the length of all
 * of that. Behind a server its markers are longer than they are stored.
 */
export async function loadShownStretch(
  { tx, assetsUrl }: Scope,
  message: Message,
  from: number,
  to: number,
): Promise<{ text: string; textStart: number; length: number }> {
  if (assetsUrl === undefined)
    return { ...(await loadStretch(tx, message, from, to)), length: message.length }

  const end = await loadStretch(tx, message, message.length - MARKERS_LENGTH, message.length)
  const text = withUrlsUnder(assetsUrl, end.text)
  const length = end.textStart + text.length
  if (from >= end.textStart) return { text, textStart: end.textStart, length }

  const front = await loadStretch(tx, message, from, to)
  if (to < end.textStart) return { ...front, length }
  const before = front.text.slice(0, end.textStart - front.textStart)
  return { text: before + text, textStart: front.textStart, length }
}
