import { useEffect, useState } from 'preact/hooks'
import { RANGES } from '../../../../domain/core/index.js'
import type { StretchMessage } from '../../../../domain/topics/index.js'
import { call } from '../api/calls.js'
import { attempt } from '../parts/toasts.js'

export interface Text {
  readonly content: string
  readonly isClipped: boolean
  /** Loads all of a clipped message. From then on, all of it is loaded after each edit too. */
  readonly unfold: () => Promise<string>
}

export function useText(topicId: number, message: StretchMessage): Text {
  const [whole, setWhole] = useState<{ version: number; content: string } | undefined>(undefined)
  const { id, version, content, content_length = 0 } = message
  const isLong = content.length < content_length

  const unfold = async (): Promise<string> => {
    if (!isLong) return content
    const all = await loadWhole(topicId, id)
    setWhole((known) => (known && known.version > version ? known : { version, content: all }))
    return all
  }
  useEffect(() => {
    if (whole && whole.version < version) void attempt(unfold)
  }, [version])

  return {
    content: isLong && whole ? whole.content : content,
    isClipped: isLong && !whole,
    unfold,
  }
}

async function loadWhole(topicId: number, id: number): Promise<string> {
  let content = ''
  for (let rest = {}; ;) {
    const { topics } = await call('topic_messages', {
      topic_ids: [topicId],
      max_message_id: id,
      limit: 1,
      max_chars: RANGES.maxChars.most,
      include_system: true,
      format: 'json',
      ...rest,
    })
    const topic = topics.find((one) => 'messages' in one)
    const part = topic?.messages.find((message) => message.id === id)
    if (!topic || !part) throw new Error('That message has been deleted or moved.')

    content = (part.content_offset ? content : '') + part.content
    if (!topic.next_content_offset) return content
    rest = { cursor: topic.next_cursor, content_offset: topic.next_content_offset }
  }
}
