import { PleachError } from '../../../ports/index.js'
import { actors } from '../../access/index.js'
import { defineCommand, field } from '../../core/index.js'
import {
  hasFeedbackAccess,
  refuseReserved,
  refuseTakenName,
  requireTopic,
  saveTopic,
  topicLine,
  topicPayload,
} from '../../topics/index.js'
import { requireCreative } from '../../tree/index.js'
import { refuseIfHeld } from './holds.js'
import { sessions } from './sessions.js'

export const moveTopic = defineCommand({
  name: 'topic_move',
  description:
    'Move a topic, with its id and messages, to another Creative. Needs admin access where it is ' +
    'and write access where it goes. Access does not move with it. Open turns, cron jobs, a Drop Trigger loop or a live session hold it in place.',
  group: 'topics',
  destructive: true,
  input: () => ({ topic_id: field.id('The topic'), creative_id: field.id('Where it goes') }),
  kind: 'write',
  async run({ topic_id, creative_id }, scope) {
    const { tx } = scope
    const { topic, creative: source } = await requireTopic(scope, topic_id, 'admin')
    const destination = await requireCreative(scope, creative_id, 'write')
    refuseReserved(topic, 'moved')
    if (destination.id === source.id) {
      throw new PleachError(
        'conflict',
        `Topic ${topic.id} is already on Creative ${source.id}. Name another Creative.`,
      )
    }
    await refuseTakenName(tx, destination.id, topic.name)
    await refuseIfHeld(scope, topic)
    // Out of the inbox it is an ordinary topic, and the agent's next session gets a new one.
    await sessions.delete(tx, [topic])

    const agent = await actors.getOne(tx, topic.primary_agent_id)
    const isReleased = agent && !(await hasFeedbackAccess(tx, agent, destination))
    const moved = {
      ...topic,
      creative_id: destination.id,
      agent_locked: false,
      ...(isReleased && { primary_agent_id: 0 }),
    }
    await saveTopic(tx, moved)

    return {
      success: true,
      ...(await topicPayload(scope, moved)),
      moved_from_creative_id: source.id,
      ...(isReleased && {
        released_primary_agent: `${agent.name} is no longer pinned: it lacks feedback access to Creative ${destination.id}.`,
      }),
    }
  },
  render: (topic) =>
    [`Moved topic ${topicLine(topic)}`, topic.released_primary_agent].filter(Boolean).join('\n'),
})
