import { defineCommand } from '../commands/command.js'
import * as field from '../commands/fields.js'
import { isoTime } from '../text/words.js'
import { audiencesOf } from '../topics/messages.js'
import { readsOf } from '../topics/reads.js'
import { seeTopics } from '../topics/topics.js'
import { sumOf, totalsOf } from '../topics/totals.js'
import { latelyActive, unreadCount } from '../topics/unread-topics.js'

export const recentTopics = defineCommand({
  name: 'topic_recent',
  description:
    'List the topics that were last active, and your inbox, newest first and with what is unread. Search finds older ones.',
  reach: 'direct',
  input: () => ({ limit: field.pageRows('Topics to list') }),
  kind: 'read',
  async run({ limit }, scope) {
    const { tx, actor } = scope
    const ids = await latelyActive(scope)
    const seen = await seeTopics(scope, ids)
    const counters = await totalsOf(tx, ids, audiencesOf(actor, true))
    const read = await readsOf(tx, actor, ids)

    const active = [...seen.values()]
      .filter(({ topic, creative }) => !topic.archived && !creative.archived)
      .map((one) => ({ ...one, sum: sumOf(counters.get(one.topic.id)) }))
      .filter(({ sum }) => sum.count > 0)
      .sort((a, b) => (b.sum.newestAt ?? 0) - (a.sum.newestAt ?? 0) || b.topic.id - a.topic.id)
    return {
      topics: active.slice(0, limit).map(({ topic, creative, sum }) => ({
        id: topic.id,
        name: topic.name,
        main: topic.role === 'main',
        creative_id: creative.id,
        creative: creative.title,
        unread_count: unreadCount(topic, counters.get(topic.id), read.get(topic.id), false),
        last_message_at: isoTime(sum.newestAt ?? 0),
      })),
      truncated: active.length > limit,
    }
  },
})
