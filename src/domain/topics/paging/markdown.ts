import { moreLine, oneLine, prefixLines, toJson } from '../../core/index.js'
import { privateTo } from '../recipients.js'
import type { Page, PageMessage, PageRequest, PageTopic, TopicError } from './page.js'

// Every line of a message's text starts with `> `, and no line of ours does. That is what keeps a
// message from passing for a header or a `More:` line.

export const BLOCK_BREAK = '\n\n'

export function renderPage(page: Page, request: PageRequest): string {
  return page.topics.map((topic) => renderTopic(topic, request)).join(BLOCK_BREAK)
}

export function renderTopic(topic: PageTopic | TopicError, request: PageRequest): string {
  if ('error' in topic) return `## Topic ${topic.topic_id}: ${topic.error}`

  const more = topic.has_more ? [nextPageLine(topic, request)] : []
  return [topicHeader(topic), ...topic.messages.map(renderMessage), ...more].join(BLOCK_BREAK)
}

export function renderMessage(message: PageMessage): string {
  const { id, author, agent, created_at, clip_notice, content_offset, content_end } = message
  const marks = [agent && 'agent', message.private && privateTo(message)].filter(Boolean).join(', ')
  const who = author === null ? '(notice)' : oneLine(author) + (marks && ` (${marks})`)
  const edited = message.edited ? ' (edited)' : ''
  const range = `characters ${content_offset}-${content_end} of ${message.content_length}`
  const clip = clip_notice ? ` [${range}. ${clip_notice}]` : ''
  return `### [${id}] ${who} ${created_at}${edited}${clip}\n${prefixLines(message.content, '> ')}`
}

function topicHeader(topic: PageTopic): string {
  const name = `Topic ${topic.topic_id} ${toJson(topic.topic_name)} on Creative ${topic.creative_id}`
  const counts = `${topic.returned_count} of ${topic.total_count} messages`
  const chars = `${topic.returned_chars} of ${topic.total_chars} characters`
  return `## ${name}: ${counts}, ${chars}${budgetNote(topic)}`
}

function budgetNote({ skipped_reason, budget_limited }: PageTopic): string {
  if (skipped_reason) return `; skipped: ${skipped_reason}`
  return budget_limited ? '; max_chars ended this page' : ''
}

function nextPageLine(topic: PageTopic, request: PageRequest): string {
  return moreLine('topic_messages', {
    topic_ids: String(topic.topic_id),
    offset: topic.next_offset ?? undefined,
    cursor: topic.next_cursor ?? undefined,
    max_message_id: topic.newest_message_id ?? undefined,
    content_offset: topic.next_content_offset,
    limit: request.limit,
    max_chars: request.maxChars,
    order: request.order,
    include_system: request.includeSystem,
  })
}
