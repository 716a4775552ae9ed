import * as z from 'zod'
import { defineCommand, field, step } from '../core/index.js'
import { audiencesOf } from './messages.js'
import { requireTopic } from './topics.js'
import { sumOf, totals, totalsOf } from './totals.js'

export const waitForMessage = defineCommand({
  name: 'topic_wait',
  description:
    'Wait until a topic has a message newer than one that you know, such as the reply to your own.',
  group: 'topics',
  reach: 'unlisted',
  input: () => ({
    topic_id: field.id('The topic'),
    after_id: z.int().min(0).default(0).describe('The newest message that you know'),
    wait: field.wait('Seconds to wait').optional(),
    include_system: field.flag('A notice counts too').default(false),
  }),
  kind: 'outside',
  readOnly: true,
  async run({ topic_id, after_id, wait = 0, include_system }, outside) {
    const newest = await outside.waitFor({ tables: [totals.schema.name], seconds: wait }, () =>
      outside.read(async (scope) => {
        const { topic } = await requireTopic(scope, topic_id, 'read')
        const counters = await totalsOf(
          scope.tx,
          [topic.id],
          audiencesOf(scope.actor, include_system),
        )
        const { newestId } = sumOf(counters.get(topic.id))
        return newestId !== null && newestId > after_id ? newestId : undefined
      }),
    )
    const read = step('Read it', 'topic_messages', {
      topic_ids: String(topic_id),
      ...(include_system && { include_system }),
    })
    return {
      topic_id,
      newest_message_id: newest ?? null,
      ...(newest !== undefined && { next: [read] }),
    }
  },
})
