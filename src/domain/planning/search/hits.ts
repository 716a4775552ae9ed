import { actorsById, allows, isWithin } from '../../access/index.js'
import { isoTime, type Scope, unique } from '../../core/index.js'
import { sessionIdsOf } from '../../dispatch/index.js'
import { fewTopicIds, loadContents, matchingMessages, seeTopics } from '../../topics/index.js'
import type { Creative } from '../../tree/index.js'
import { snippetOf } from './snippet.js'

interface Found {
  readonly id: number
  readonly snippet: string
  /** The call that shows it whole. */
  readonly open: { readonly tool: string; readonly arguments: Readonly<Record<string, unknown>> }
}

export type Hit =
  | (Found & {
      readonly type: 'creative'
      readonly title: string
      readonly progress: number
      readonly note?: true
      readonly archived?: true
    })
  | (Found & {
      readonly type: 'message'
      readonly topic_id: number
      readonly creative_id: number
      readonly author: string | null
      readonly created_at: string
    })

export interface Criteria {
  readonly words: readonly string[]
  readonly under?: Creative
  /** Only ids below this. */
  readonly before?: number
  readonly count: number
}

/** Newest first. */
export async function messageHits(
  scope: Scope,
  { words, under, before, count }: Criteria,
  topicId?: number,
): Promise<Hit[]> {
  const hits: Hit[] = []
  if (count === 0) return hits

  const surroundings = { under, sessionIds: () => sessionIdsOf(scope) }
  const matches = matchingMessages(scope, {
    words,
    before,
    count: Math.max(count, 50),
    fewTopics: async (most) =>
      topicId === undefined ? fewTopicIds(scope, surroundings, most) : [topicId],
    isNarrow: topicId !== undefined || !allows(scope.actor.access, 'read'),
  })
  for await (const found of matches) {
    const seen = await seeTopics(scope, unique(found.map((message) => message.topic_id)))
    const isWanted = (id: number) => {
      const creative = seen.get(id)?.creative
      return creative && (topicId ?? id) === id && (!under || isWithin(creative, under))
    }
    const wanted = found
      .filter((message) => isWanted(message.topic_id))
      .slice(0, count - hits.length)
    const contentOf = await loadContents(scope.tx, wanted)
    const authors = await actorsById(
      scope.tx,
      wanted.map((message) => message.author_id),
    )

    for (const message of wanted) {
      const { id, topic_id } = message
      hits.push({
        type: 'message',
        id,
        topic_id,
        creative_id: seen.get(topic_id)?.creative.id ?? 0,
        author: authors.get(message.author_id)?.name ?? null,
        created_at: isoTime(message.created_at),
        snippet: snippetOf(contentOf(message), words),
        open: {
          tool: 'topic_messages',
          arguments: { topic_ids: String(topic_id), max_message_id: id, limit: 1 },
        },
      })
    }
    if (hits.length === count) break
  }
  return hits
}
