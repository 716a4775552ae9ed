import type { Recipients } from '../recipients.js'
import type { Cursor } from './cursor.js'

export interface PageRequest {
  readonly offset: number
  readonly limit: number
  readonly order: 'asc' | 'desc'
  readonly format: 'markdown' | 'json'
  readonly maxChars: number
  readonly includeSystem: boolean
  readonly contentOffset: number
  readonly cursor?: Cursor
}

/** A message that the caller may see. */
export interface MessageRow {
  readonly id: number
  readonly version: number
  /** Null for a notice. */
  readonly author: { readonly id: number; readonly name: string; readonly agent: boolean } | null
  readonly private: boolean
  readonly recipients?: Recipients
  readonly createdAt: number
  /** The length of the whole content. */
  readonly length: number
  /** The content from `textStart` on: all of it, or at least as much as a page could hold. */
  readonly text: string
  readonly textStart: number
}

/** One topic, as the caller sees it. */
export interface TopicWindow {
  readonly id: number
  readonly name: string
  readonly creativeId: number
  readonly totalCount: number
  readonly totalChars: number
  /** The snapshot: its newest message, if there is any, and its newest arrival. */
  readonly newestId: number | null
  readonly arrival: number
  /** Newest first, from where the page starts. One more than `limit` shows that there are more. */
  readonly rows: readonly MessageRow[]
}

export interface PageMessage extends Recipients {
  readonly id: number
  readonly author: string | null
  readonly author_id: number | null
  readonly agent: boolean
  readonly created_at: string
  readonly content: string
  readonly private?: true
  /** Its author has changed the text. */
  readonly edited?: true
  /** These four come with a fragment of a message. */
  readonly content_offset?: number
  readonly content_end?: number
  readonly content_length?: number
  readonly clip_notice?: string
  /** It was edited since its last fragment, and starts again. */
  readonly restarted?: true
}

export interface PageTopic {
  readonly topic_id: number
  readonly topic_name: string
  readonly creative_id: number
  readonly total_count: number
  readonly total_chars: number
  readonly offset: number
  readonly limit: number
  readonly returned_count: number
  readonly returned_chars: number
  readonly has_more: boolean
  readonly next_offset: number | null
  readonly next_cursor: string | null
  readonly next_content_offset?: number
  readonly newest_message_id: number | null
  readonly budget_limited?: true
  readonly skipped_reason?: string
  readonly messages: readonly PageMessage[]
}

/** A topic that is unknown or unreadable. */
export interface TopicError {
  readonly topic_id: number
  readonly error: string
}

export interface Page {
  readonly topics: readonly (PageTopic | TopicError)[]
  /** Whether `max_chars` ended the window of any topic. */
  readonly truncated: boolean
  readonly max_chars: number
}
