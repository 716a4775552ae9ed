import { defineCommand, field, isoTime } from '../../core/index.js'
import { sessionIdsOf } from '../../dispatch/index.js'
import { latelyActive } from '../../topics/index.js'

export const recentTopics = defineCommand({
  name: 'topic_recent',
  description:
    'List the topics that were last active, and your inbox, newest first and with what is unread. Search finds older ones.',
  reach: 'direct',
  input: () => ({ limit: field.pageRows('Topics to list') }),
  kind: 'read',
  async run({ limit }, scope) {
    const active = (await latelyActive(scope, () => sessionIdsOf(scope)))
      .filter(({ sum }) => sum.count > 0)
      .sort((a, b) => (b.sum.newestAt ?? 0) - (a.sum.newestAt ?? 0) || b.topic.id - a.topic.id)
    return {
      topics: active.slice(0, limit).map(({ topic, creative, sum, unread }) => ({
        id: topic.id,
        name: topic.name,
        main: topic.role === 'main',
        creative_id: creative.id,
        creative: creative.title,
        unread_count: unread,
        last_message_at: isoTime(sum.newestAt ?? 0),
      })),
      truncated: active.length > limit,
    }
  },
})
