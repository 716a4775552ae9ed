import { codePointStart, isoTime } from '../../core/index.js'
import { encodeCursor } from './cursor.js'
import type { MessageRow, PageMessage, PageRequest, PageTopic, TopicWindow } from './page.js'

/** Where the first message of a page starts. */
export interface Start {
  readonly offset: number
  readonly restarted: boolean
}

export const WHOLE: Start = { offset: 0, restarted: false }

/**
 * `content_offset` holds only for the very text that it was counted in. If that message has left,
 * the next one starts whole; if it was edited, it starts again.
 */
export function startOf(row: Pick<MessageRow, 'id' | 'version'>, request: PageRequest): Start {
  const { cursor, contentOffset } = request
  if (contentOffset === 0 || (cursor && cursor.messageId !== row.id)) return WHOLE
  if (cursor && cursor.version !== row.version) return { offset: 0, restarted: true }
  return { offset: contentOffset, restarted: false }
}

/** The row's text from the start on, as far as it is loaded. */
export function textFrom(row: MessageRow, start: Start): { offset: number; text: string } {
  const index = codePointStart(row.text, start.offset - row.textStart)
  return { offset: row.textStart + index, text: row.text.slice(index) }
}

export function messageEntry(row: MessageRow, start: Start, content: string): PageMessage {
  const message: PageMessage = {
    id: row.id,
    author: row.author?.name ?? null,
    author_id: row.author?.id ?? null,
    agent: row.author?.agent ?? false,
    created_at: isoTime(row.createdAt),
    content,
    ...(row.private && { private: true, ...row.recipients }),
    ...(row.version > 1 && { edited: true }),
  }
  if (content.length === row.length && !start.restarted) return message

  const end = start.offset + content.length
  const restart = start.restarted ? 'Edited, so it starts again. ' : ''
  return {
    ...message,
    content_offset: start.offset,
    content_end: end,
    content_length: row.length,
    clip_notice: restart + (end < row.length ? 'Clipped: the next page goes on.' : 'It ends here.'),
    ...(start.restarted && { restarted: true }),
  }
}

/** `messages` stand for the first rows of the window, newest first. */
export function topicEntry(
  window: TopicWindow,
  request: PageRequest,
  messages: readonly PageMessage[],
): PageTopic {
  const last = messages.at(-1)
  const isClipped = last?.content_end !== last?.content_length
  const consumed = messages.length - (isClipped ? 1 : 0)
  const next = window.rows[consumed]

  return {
    topic_id: window.id,
    topic_name: window.name,
    creative_id: window.creativeId,
    total_count: window.totalCount,
    total_chars: window.totalChars,
    offset: request.offset,
    limit: request.limit,
    returned_count: messages.length,
    returned_chars: messages.reduce((sum, message) => sum + message.content.length, 0),
    has_more: next !== undefined,
    next_offset: next ? request.offset + consumed : null,
    next_cursor: next
      ? encodeCursor({
          topicId: window.id,
          arrival: window.arrival,
          messageId: next.id,
          version: next.version,
        })
      : null,
    ...(isClipped && { next_content_offset: last?.content_end }),
    newest_message_id: window.newestId,
    ...(next && consumed < request.limit && { budget_limited: true }),
    ...(next && !last && { skipped_reason: 'max_chars ran out before this topic' }),
    messages,
  }
}
