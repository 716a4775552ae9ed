import { actorsById } from '../access/index.js'
import { byId, groupBy, isoTime, type Scope, shorten } from '../core/index.js'
import { audiencesOf, messages } from './messages.js'
import { topics } from './topics.js'
import { RECENT, totalsOf } from './totals.js'

const EXCERPT_LENGTH = 300

export interface RecentComment {
  readonly id: number
  readonly topic_id: number
  readonly author: string | null
  readonly created_at: string
  readonly content: string
  /** The length of the whole message, when `content` is only its start. */
  readonly content_length?: number
}

/** The newest messages that the caller sees on each Creative, over all its topics, newest first. */
export async function recentComments(
  { tx, actor }: Scope,
  creativeIds: readonly number[],
): Promise<Map<number, RecentComment[]>> {
  const rows = await topics.find(tx, { index: 'creative', equal: [creativeIds] })
  const counters = await totalsOf(
    tx,
    rows.map((topic) => topic.id),
    audiencesOf(actor, false),
  )

  const newestIds = [...groupBy(rows, (topic) => topic.creative_id).values()].flatMap((own) =>
    own
      .flatMap((topic) => counters.get(topic.id) ?? [])
      .flatMap((total) => total.recent_ids)
      .sort((a, b) => b - a)
      .slice(0, RECENT),
  )
  const found = (await messages.get(tx, newestIds)).reverse()
  const authors = await actorsById(
    tx,
    found.map((message) => message.author_id),
  )
  const homes = byId(rows)

  const comments = found.map(({ id, topic_id, author_id, created_at, head, length }) => ({
    id,
    topic_id,
    author: authors.get(author_id)?.name ?? null,
    created_at: isoTime(created_at),
    content: shorten(head, EXCERPT_LENGTH),
    ...(length > EXCERPT_LENGTH && { content_length: length }),
  }))
  return groupBy(comments, (comment) => homes.get(comment.topic_id)?.creative_id ?? 0)
}
