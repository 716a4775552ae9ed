import { type Scope, shorten, unique } from '../core/index.js'
import { loadArchivers } from '../tree/index.js'
import { audiencesOf, NOTICE } from './messages.js'
import { type NewRead, readsOf } from './reads.js'
import { type SeenTopic, seeTopics, SYSTEM, type Topic, topicNamed } from './topics.js'
import { newestAt, sumOf, type Total, totals, totalsOf } from './totals.js'

/** For each audience, only so many of the readable topics that were last active are looked at. */
const RECENTLY_ACTIVE = 200
const NAME_LENGTH = 60

export interface UnreadTopic {
  readonly topic_id: number
  readonly name: string
  /** The title of its Creative. */
  readonly creative: string
  readonly unread_count: number
  readonly newest_message_id: number
  readonly system?: true
}

export interface ActiveTopic extends SeenTopic {
  readonly sum: ReturnType<typeof sumOf>
  readonly unread: number
}

/** `counters` are all that the reader sees. A System topic holds only notices, so there they count. */
export function unreadCount(
  topic: Topic,
  counters: readonly Total[] = [],
  read: NewRead | undefined,
  includeSystem: boolean,
): number {
  const notices = sumOf(counters.filter(({ audience }) => audience === NOTICE)).count
  const messages = sumOf(counters).count - notices - (read?.known_messages ?? 0)
  if (!includeSystem && topic.role !== 'system') return messages
  return messages + notices - (read?.known_notices ?? 0)
}

/** The caller's own inbox and private messages first, then the most recently active. */
export async function latelyActive(scope: Scope): Promise<ActiveTopic[]> {
  const { tx, actor } = scope
  const ids = [(await topicNamed(tx, actor.inbox_id, SYSTEM))?.id ?? 0, actor.inbox_id]
  for (const audience of audiencesOf(actor, false).reverse())
    ids.push(...(await activeTopicIds(scope, audience)))

  const topicIds = unique(ids)
  const seen = await seeTopics(scope, topicIds)
  const counters = await totalsOf(tx, topicIds, audiencesOf(actor, true))
  const read = await readsOf(tx, actor, topicIds)
  const archiverOf = await loadArchivers(
    tx,
    [...seen.values()].map(({ creative }) => creative),
  )
  return topicIds
    .flatMap((id) => seen.get(id) ?? [])
    .filter(({ topic, creative }) => !topic.archived && !archiverOf(creative))
    .map((one) => ({
      ...one,
      sum: sumOf(counters.get(one.topic.id)),
      unread: unreadCount(one.topic, counters.get(one.topic.id), read.get(one.topic.id), false),
    }))
}

export async function unreadTopics(scope: Scope, count: number): Promise<UnreadTopic[]> {
  return (await latelyActive(scope))
    .filter(({ unread }) => unread > 0)
    .slice(0, count)
    .map(({ topic, creative, sum, unread }) => ({
      topic_id: topic.id,
      name: shorten(topic.name, NAME_LENGTH),
      creative: shorten(creative.title, NAME_LENGTH),
      unread_count: unread,
      newest_message_id: sum.newestId ?? 0,
      ...(topic.role === 'system' && { system: true as const }),
    }))
}

/** Messages that the caller may not read must not crowd out what it may. */
async function activeTopicIds(scope: Scope, audience: number): Promise<number[]> {
  for (let limit = RECENTLY_ACTIVE; ; limit *= 4) {
    const active = await totals.find(scope.tx, {
      index: 'activity',
      equal: [audience],
      descending: true,
      limit,
    })
    const ids = active
      .sort((a, b) => newestAt(b) - newestAt(a) || b.id - a.id)
      .map((total) => total.topic_id)
    const seen = await seeTopics(scope, ids)
    if (seen.size >= RECENTLY_ACTIVE || active.length < limit)
      return ids.filter((id) => seen.has(id)).slice(0, RECENTLY_ACTIVE)
  }
}
