import { toJson } from '../../core/index.js'
import { BLOCK_BREAK, renderMessage, renderTopic } from './markdown.js'
import type { PageMessage, PageRequest, PageTopic, TopicError } from './page.js'

/**
 * What the parts of a page take, each with its separator. Their sum is over the length of the
 * page by at least one character, which leaves room for the line break that a terminal adds.
 */
export interface Costs {
  readonly page: number
  /** Without its messages. */
  topic(topic: PageTopic | TopicError): number
  message(message: PageMessage): number
}

/** What a message takes in the dearer of the two formats. */
export function messageCost(message: PageMessage): number {
  return Math.max(toJson(message).length, renderMessage(message).length) + BLOCK_BREAK.length
}

export function costsOf(request: PageRequest): Costs {
  const bare = (topic: PageTopic | TopicError) =>
    'error' in topic ? topic : { ...topic, messages: [] }

  if (request.format === 'json') {
    return {
      page: toJson({ topics: [], truncated: false, max_chars: request.maxChars }).length,
      topic: (topic) => toJson(bare(topic)).length + 1,
      message: (message) => toJson(message).length + 1,
    }
  }

  // Priced with the longer of the two words, so that `order` never changes what fits.
  const priced = { ...request, order: 'desc' } as const
  return {
    page: 0,
    topic: (topic) => renderTopic(bare(topic), priced).length + BLOCK_BREAK.length,
    message: (message) => renderMessage(message).length + BLOCK_BREAK.length,
  }
}
