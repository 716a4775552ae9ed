import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { RANGES } from '../../../../domain/core/index.js'
import type { Page, PageMessage, PageTopic } from '../../../../domain/topics/index.js'
import { type Args, call, type Refused } from '../api/calls.js'
import { useLive } from '../api/use-live.js'

const PAGE = 40

/** The most messages that stay loaded while the reader follows the end of a topic. */
const MOST_FOLLOWED = 200

/** An unbroken stretch of a topic, oldest first. */
interface Stretch {
  readonly messages: readonly PageMessage[]
  readonly hasOlder: boolean
}

export interface Messages {
  readonly stretch?: Stretch
  readonly refusal?: Refused
  readonly loadOlder: () => Promise<void>
  /** Loads one message again and whole: after an edit or a delete, or if only its start has come. */
  readonly reload: (id: number) => Promise<void>
}

/** The newest page, or the one that ends at `from`, is live. Older ones are loaded as they are wanted. */
export function useMessages(topicId: number, from: number | undefined, isAtEnd: boolean): Messages {
  const pageTo = (max_message_id: number | undefined): Args<'topic_messages'> => ({
    topic_ids: [topicId],
    max_message_id,
    limit: PAGE,
    max_chars: RANGES.maxChars.most,
    include_system: true,
    format: 'json',
  })
  const { answer, refusal } = useLive('topic_messages', pageTo(from), { fresh: true })
  const [stretch, setStretch] = useState<Stretch | undefined>(undefined)
  const isLoading = useRef(false)

  useLayoutEffect(() => {
    const newest = answer && topicIn(answer)
    if (newest) setStretch((known) => withNewest(known, newest, isAtEnd))
  }, [answer, isAtEnd])

  return {
    stretch,
    refusal,

    async loadOlder() {
      const oldest = stretch?.messages[0]?.id
      if (isLoading.current || oldest === undefined) return
      isLoading.current = true
      const page = await call('topic_messages', pageTo(oldest - 1)).finally(
        () => (isLoading.current = false),
      )
      const { messages = [], has_more = false } = topicIn(page) ?? {}
      setStretch((known) =>
        known?.messages[0]?.id === oldest
          ? { messages: [...messages, ...known.messages], hasOlder: has_more }
          : known,
      )
    },

    async reload(id) {
      let whole: PageMessage | undefined
      for (let rest = {}; ;) {
        const topic = topicIn(await call('topic_messages', { ...pageTo(id), limit: 1, ...rest }))
        const part = topic?.messages.find((message) => message.id === id)
        const start = part?.content_offset ? (whole?.content ?? '') : ''
        whole = part && { ...part, content: start + part.content }
        if (!whole || !topic?.next_content_offset) break
        rest = { cursor: topic.next_cursor, content_offset: topic.next_content_offset }
      }
      setStretch(
        (known) =>
          known && {
            ...known,
            messages: known.messages.flatMap((one) => (one.id === id ? (whole ?? []) : one)),
          },
      )
    },
  }
}

export function isPartial({ content, content_length = 0 }: PageMessage): boolean {
  return content.length < content_length
}

function topicIn({ topics: [topic] }: Page): PageTopic | undefined {
  return topic && 'messages' in topic ? topic : undefined
}

function withNewest(
  known: Stretch | undefined,
  { messages, has_more }: PageTopic,
  isAtEnd: boolean,
): Stretch {
  const firstId = messages[0]?.id ?? 0
  const joins = has_more && known?.messages.some(({ id }) => id >= firstId)
  // More than a page has come at once. Someone who reads further up keeps their place.
  if (known && has_more && !joins && !isAtEnd) return known
  if (!known || !joins) return { messages, hasOlder: has_more }

  // What has not changed stays the same object, and so is not drawn again.
  const same = (one: PageMessage) =>
    known.messages.findLast(
      (old) =>
        old.id === one.id &&
        old.author === one.author &&
        (isPartial(one) ? old.content.startsWith(one.content) : old.content === one.content),
    )
  const all = [
    ...known.messages.filter(({ id }) => id < firstId),
    ...messages.map((one) => same(one) ?? one),
  ]
  const kept = isAtEnd ? all.slice(-MOST_FOLLOWED) : all
  return { messages: kept, hasOlder: known.hasOlder || kept.length < all.length }
}
