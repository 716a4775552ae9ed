import { RANGES } from '../../../domain/core/index.js'
import type { PageMessage } from '../../../domain/topics/index.js'
import type { Workspace } from '../../../domain/workspace/index.js'

export interface Follow {
  readonly topic_id: number
  readonly after_id: number
  readonly include_system: boolean
}

/** Waits for messages newer than `after_id`, and gives them whole, oldest first. None in time gives none. */
export async function newMessages(
  call: Workspace['call'],
  follow: Follow,
  seconds: number,
  signal?: AbortSignal,
): Promise<PageMessage[]> {
  const { topic_id, after_id, include_system } = follow
  const { newest_message_id } = await call('topic_wait', { ...follow, wait: seconds }, { signal })
  if (newest_message_id === null) return []

  const found = new Map<number, PageMessage>()
  const asked = {
    topic_ids: topic_id,
    include_system,
    limit: 20,
    max_chars: RANGES.maxChars.most,
    max_message_id: newest_message_id,
  }
  for (let more = {}; ;) {
    const [topic] = (await call('topic_messages', { ...asked, ...more, format: 'json' })).topics
    if (!topic || 'error' in topic) break

    for (const message of topic.messages) {
      if (message.id > after_id) found.set(message.id, joined(found.get(message.id), message))
    }
    if (!topic.has_more || topic.messages.some(({ id }) => id <= after_id)) break
    more = { cursor: topic.next_cursor, content_offset: topic.next_content_offset }
  }
  return [...found.values()].sort((a, b) => a.id - b.id)
}

/** A fragment goes on from what came before it, unless it starts the message again. */
function joined(before: PageMessage | undefined, fragment: PageMessage): PageMessage {
  const { id, author, author_id, agent, created_at, to, to_more } = fragment
  const start = fragment.content_offset ? (before?.content ?? '') : ''
  return {
    id,
    author,
    author_id,
    agent,
    created_at,
    content: start + fragment.content,
    ...(fragment.private && { private: true, to }),
    ...(to_more !== undefined && { to_more }),
    ...(fragment.edited && { edited: true }),
  }
}
