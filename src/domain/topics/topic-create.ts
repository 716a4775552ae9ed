import {
  byId,
  defineCommand,
  field,
  LIMITS,
  onceField,
  type Scope,
  step,
  unique,
} from '../core/index.js'
import { requireCreative } from '../tree/index.js'
import { moveMessages } from './message-writes.js'
import { type Addressed, requireMessages } from './messages.js'
import { topicLine, topicPayload } from './payload.js'
import { requirePin } from './pins.js'
import { refuseArchivedCreative } from './posting.js'
import { freeName, newTopic, refuseTakenName, topics } from './topics.js'

export const createTopic = defineCommand({
  name: 'topic_create',
  description:
    'Start a topic on a Creative. Give each line of work its own topic, pin an agent on it, ' +
    'and start it with topic_message_create. Needs write access.',
  group: 'topics',
  grows: [
    {
      with: 'target',
      given: ['comment_ids'],
      why: 'It corrects the unread count of each reader of the topic that they leave.',
    },
  ],
  input: () => ({
    creative_id: field.id('The Creative to put it on'),
    name: field.line('Unique on the Creative; "Topic N" unless given').optional(),
    primary_agent: field
      .actorRef('Agent to pin, by id, email or name. It needs feedback access')
      .optional(),
    comment_ids: field
      .idList('Messages of this Creative to move into it: "991,994"', LIMITS.moved, 0)
      .optional(),
    once: onceField(),
  }),
  kind: 'write',
  async run({ creative_id, name, primary_agent, comment_ids = [] }, scope) {
    const { tx, now } = scope
    const creative = await requireCreative(scope, creative_id, 'write')
    await refuseArchivedCreative(scope, creative)
    if (name !== undefined) await refuseTakenName(tx, creative.id, name)
    const primary_agent_id = primary_agent ? await requirePin(scope, primary_agent, creative) : 0
    const moved = await requireMessagesOn(scope, creative.id, comment_ids)

    const fields = newTopic(creative.id, name ?? (await numberedName(scope, creative.id)), now)
    if (name !== undefined) fields.named_by = scope.actor.id
    const topic = await topics.insertOne(tx, { ...fields, primary_agent_id })
    if (moved.length > 0) await moveMessages(tx, moved, topic.id)

    const next = [step('Post in it', 'topic_message_create', { topic_id: topic.id, content: '…' })]
    return { success: true, ...(await topicPayload(scope, topic)), next }
  },
  render: (topic) => `Created topic ${topicLine(topic)}`,
})

async function numberedName({ tx }: Scope, creativeId: number): Promise<string> {
  const count = await topics.count(tx, {
    index: 'name',
    equal: [creativeId],
    gte: ['Topic '],
    lt: ['Topic!'],
  })
  return freeName(tx, creativeId, count + 1, (number) => `Topic ${number}`)
}

function requireMessagesOn(
  scope: Scope,
  creativeId: number,
  ids: readonly number[],
): Promise<Addressed[]> {
  return requireMessages(scope, ids, {
    name: `on Creative ${creativeId}`,
    async holds(rows) {
      const homes = byId(
        await topics.get(scope.tx, unique(rows.map((message) => message.topic_id))),
      )
      return rows.filter((message) => homes.get(message.topic_id)?.creative_id === creativeId)
    },
  })
}
