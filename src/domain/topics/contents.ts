import type { Reader, Writer } from '../../ports/index.js'
import { byId, codePointStart, defineTable, integer, text } from '../core/index.js'
import type { Message } from './messages.js'

// A message's row holds only the head of a long content, so that a page never loads more than it
// can show. The rest is kept twice: in parts, for reading a stretch, and whole, for searching.

const HEAD_LENGTH = 4_000
const PART_LENGTH = 16_000

/** By the id of their message. */
export const longContents = defineTable('long_contents', { columns: { text }, searchable: 'text' })

export const contentParts = defineTable('content_parts', {
  columns: { message_id: integer, start: integer, text },
  indexes: { message: ['message_id', 'start'] },
})

export function headOf(content: string): Pick<Message, 'head' | 'length'> {
  return { head: content.slice(0, codePointStart(content, HEAD_LENGTH)), length: content.length }
}

export function isLong(message: Pick<Message, 'head' | 'length'>): boolean {
  return message.head.length < message.length
}

/** Keeps what the heads of these messages leave out. */
export async function storeContents(
  tx: Writer,
  contents: readonly { id: number; text: string }[],
): Promise<void> {
  const long = contents.filter((content) => isLong(headOf(content.text)))
  await longContents.insert(tx, long)
  await contentParts.insert(
    tx,
    long.flatMap((content) => partsOf(content.id, content.text)),
  )
}

export async function dropContents(tx: Writer, rows: readonly Message[]): Promise<void> {
  const long = rows.filter(isLong)
  const ids = long.map((message) => message.id)
  await longContents.delete(tx, long)
  await contentParts.delete(tx, await contentParts.find(tx, { index: 'message', equal: [ids] }))
}

/** Gives the whole content of any of these messages. */
export async function loadContents(
  tx: Reader,
  rows: readonly Message[],
): Promise<(message: Message) => string> {
  const long = await longContents.get(
    tx,
    rows.filter(isLong).map((message) => message.id),
  )
  const texts = byId(long)
  return (message) => texts.get(message.id)?.text ?? message.head
}

/** A stretch of the content that covers `from` to `to`, and where it starts. */
export async function loadStretch(
  tx: Reader,
  message: Message,
  from: number,
  to: number,
): Promise<{ text: string; textStart: number }> {
  if (!isLong(message) || to <= message.head.length) return { text: message.head, textStart: 0 }

  const range = { gt: [from - PART_LENGTH], lte: [to] }
  const parts = await contentParts.find(tx, { index: 'message', equal: [message.id], ...range })
  return { text: parts.map((part) => part.text).join(''), textStart: parts[0]?.start ?? 0 }
}

export function partsOf(
  messageId: number,
  content: string,
): { message_id: number; start: number; text: string }[] {
  const parts = []
  for (let start = 0; start < content.length;) {
    const end = codePointStart(content, start + PART_LENGTH)
    parts.push({ message_id: messageId, start, text: content.slice(start, end) })
    start = end
  }
  return parts
}
