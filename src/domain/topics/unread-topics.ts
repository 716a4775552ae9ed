import { allows } from '../access/index.js'
import { inOrder, present, type Scope, shorten, takeFirst } from '../core/index.js'
import { loadArchivers } from '../tree/index.js'
import { fewTopicIds, type Surroundings } from './few-topics.js'
import { audiencesOf, NOTICE, PUBLIC } from './messages.js'
import { type NewRead, noneRead, readsOf } from './reads.js'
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
  /** Of all that the caller sees, notices too. */
  readonly counters: readonly Total[]
  readonly read: NewRead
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
export async function latelyActive(
  scope: Scope,
  sessionIds: Surroundings['sessionIds'],
): Promise<ActiveTopic[]> {
  const { tx, actor } = scope
  const inbox = async () => {
    const system = await topicNamed(tx, actor.inbox_id, SYSTEM)
    return activeAmong(scope, [system?.id ?? 0, actor.inbox_id])
  }
  const lists = await Promise.all([
    inbox(),
    ...audiencesOf(actor, false)
      .reverse()
      .map((audience) => lastActive(scope, audience, sessionIds)),
  ])

  const all = [...new Map(lists.flat().map((one) => [one.topic.id, one])).values()]
  const archiverOf = await loadArchivers(
    tx,
    all.map(({ creative }) => creative),
  )
  return all.filter(({ topic, creative }) => !topic.archived && !archiverOf(creative))
}

export function describeUnread({ topic, creative, sum, unread }: ActiveTopic): UnreadTopic {
  return {
    topic_id: topic.id,
    name: shorten(topic.name, NAME_LENGTH),
    creative: shorten(creative.title, NAME_LENGTH),
    unread_count: unread,
    newest_message_id: sum.newestId ?? 0,
    ...(topic.role === 'system' && { system: true as const }),
  }
}

/** Messages that the caller may not read must not crowd out what it may. */
async function lastActive(
  scope: Scope,
  audience: number,
  sessionIds: Surroundings['sessionIds'],
): Promise<ActiveTopic[]> {
  const { tx, actor } = scope
  const inReach = async (most: number) => {
    const ids = await fewTopicIds(scope, { sessionIds }, most)
    return ids && totals.find(tx, { index: 'topic', equal: [ids, audience] })
  }

  const newestFirst = { index: 'activity', equal: [audience], descending: true } as const
  const active = inOrder<Total, Total, ActiveTopic>({
    stretch: (last, limit) =>
      totals.find(tx, { ...newestFirst, lt: last && [last.newest_at, last.id], limit }),
    compare: (a, b) => b.newest_at - a.newest_at || b.id - a.id,
    keep: (rows) =>
      activeAmong(
        scope,
        rows.map((total) => total.topic_id),
      ),
    count: RECENTLY_ACTIVE,
    shortcuts: [inReach],
    isNarrow: audience === PUBLIC && !allows(actor.access, 'read'),
  })

  // The index has only roughly the right order.
  const own = ({ counters }: ActiveTopic) =>
    present(
      counters.find((total) => total.audience === audience),
      'counter',
    )
  return (await takeFirst(active, RECENTLY_ACTIVE)).sort(
    (a, b) => newestAt(own(b)) - newestAt(own(a)) || own(b).id - own(a).id,
  )
}

/** Those that the caller may read, in the same order. */
async function activeAmong(scope: Scope, ids: readonly number[]): Promise<ActiveTopic[]> {
  const { tx, actor } = scope
  const [seen, allCounters, reads] = await Promise.all([
    seeTopics(scope, ids),
    totalsOf(tx, ids, audiencesOf(actor, true)),
    readsOf(tx, actor, ids),
  ])
  return ids.flatMap((id) => {
    const one = seen.get(id)
    if (!one) return []

    const counters = allCounters.get(id) ?? []
    const read = reads.get(id) ?? noneRead(id, actor.id)
    const unread = unreadCount(one.topic, counters, read, false)
    return { ...one, counters, read, sum: sumOf(counters), unread }
  })
}
