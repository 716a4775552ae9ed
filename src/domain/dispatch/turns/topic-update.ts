import { PleachError } from '../../../ports/index.js'
import { defineCommand, field } from '../../core/index.js'
import {
  refuseReserved,
  refuseTakenName,
  requirePin,
  requireTopic,
  saveTopic,
  topicLine,
  topicPayload,
} from '../../topics/index.js'
import { lostReplyWarnings } from './lost-replies.js'

export const updateTopic = defineCommand({
  name: 'topic_update',
  description:
    'Rename, archive or pin a topic; pass only what changes. Archive a topic when it has reached ' +
    'its conclusion: it leaves the list and stays readable by id.',
  group: 'topics',
  destructive: true,
  input: () => ({
    topic_id: field.id('The topic'),
    name: field.line('New name; needs admin access').optional(),
    archived: field.flag('true archives, false brings it back').optional(),
    primary_agent: field
      .actorRef('Agent to pin, by id, email or name; "none" clears the pin')
      .optional(),
  }),
  kind: 'write',
  async run({ topic_id, name, archived, primary_agent }, scope) {
    if (name === undefined && archived === undefined && primary_agent === undefined) {
      throw new PleachError('invalid', 'Nothing to change. Give name, archived or primary_agent.')
    }
    const { topic, creative } = await requireTopic(
      scope,
      topic_id,
      name === undefined ? 'write' : 'admin',
    )
    if (topic.agent_locked && primary_agent !== undefined)
      throw new PleachError(
        'conflict',
        `Topic ${topic.id} is an agent's session topic, whose pin is part of that session and cannot be changed. Make another topic.`,
      )
    const updated = { ...topic, name: name ?? topic.name, archived: archived ?? topic.archived }
    if (primary_agent !== undefined)
      updated.primary_agent_id = await requirePin(scope, primary_agent, creative)

    const changed: ('name' | 'archived' | 'primary_agent')[] = []
    if (updated.name !== topic.name) {
      refuseReserved(topic, 'renamed')
      await refuseTakenName(scope.tx, creative.id, updated.name)
      updated.named_by = scope.actor.id
      changed.push('name')
    }
    if (updated.archived !== topic.archived) {
      refuseReserved(topic, 'archived')
      changed.push('archived')
    }
    if (updated.primary_agent_id !== topic.primary_agent_id) changed.push('primary_agent')

    if (changed.length > 0) await saveTopic(scope.tx, updated)

    const isPutAway = updated.archived && !topic.archived
    const warnings = isPutAway
      ? await lostReplyWarnings(scope, (seen) => seen.topic.id === topic.id)
      : []
    return {
      success: true,
      ...(await topicPayload(scope, updated)),
      changed,
      ...(warnings.length > 0 && { warnings }),
    }
  },
  render: (topic) =>
    `${topic.changed.length > 0 ? 'Updated' : 'Nothing changed in'} topic ${topicLine(topic)}`,
})
