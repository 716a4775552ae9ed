import type { Reader } from '../../ports/index.js'
import { counted, defineCommand, field } from '../core/index.js'
import { audiencesOf, newestOf, NOTICE } from './messages.js'
import { noneRead, readsOf, saveReads } from './reads.js'
import { requireTopic } from './topics.js'
import { sumOf, type Total, totalsOf } from './totals.js'
import { unreadCount } from './unread-topics.js'

const FIRST_CHUNK = 20
const LONGEST_CHUNK = 2000

export const markRead = defineCommand({
  name: 'topic_mark_read',
  description:
    'Mark a topic as read, which reading alone does not do. Your own messages never count as unread.',
  group: 'topics',
  reach: 'unlisted',
  input: () => ({
    topic_id: field.id('The topic'),
    message_id: field.id('Up to this message; the newest unless given').optional(),
  }),
  kind: 'write',
  async run({ topic_id, message_id = Infinity }, scope) {
    const { tx, actor } = scope
    const { topic } = await requireTopic(scope, topic_id, 'read')
    const counters = (await totalsOf(tx, [topic.id], audiencesOf(actor, true))).get(topic.id) ?? []
    const upTo = Math.min(message_id, sumOf(counters).newestId ?? 0)

    const { id } = (await readsOf(tx, actor, [topic.id])).get(topic.id) ?? {}
    const read = {
      ...noneRead(topic.id, actor.id),
      message_id: upTo,
      ...(id !== undefined && { id }),
    }
    for (const counter of counters) {
      const known = counter.count - (await countNews(tx, counter, upTo, actor.id))
      read[counter.audience === NOTICE ? 'known_notices' : 'known_messages'] += known
    }
    await saveReads(tx, [read])
    return {
      success: true,
      topic_id: topic.id,
      message_id: upTo || null,
      unread_count: unreadCount(topic, counters, read, false),
    }
  },
  render: ({ topic_id, unread_count }) =>
    `Topic ${topic_id} has ${counted(unread_count, 'unread message')}.`,
})

/** The messages of others above the cursor, in one audience. */
async function countNews(
  tx: Reader,
  counter: Total,
  cursor: number,
  actorId: number,
): Promise<number> {
  let count = 0
  let from = counter.recent_ids[0] ?? 0
  for (let limit = FIRST_CHUNK; from > cursor; limit = Math.min(LONGEST_CHUNK, limit * 4)) {
    const rows = await newestOf(tx, counter, from, limit)
    count += rows.filter((message) => message.id > cursor && message.author_id !== actorId).length
    from = (rows[limit - 1]?.id ?? 0) - 1
  }
  return count
}
