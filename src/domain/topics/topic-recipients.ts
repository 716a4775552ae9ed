import { defineCommand, field, step } from '../core/index.js'
import { WITH_ACQUAINTANCES, listedActorsAt } from './acquaintances.js'
import { mayReceive, requireOpenTopic } from './posting.js'

const PAGE = 200

export const listRecipients = defineCommand({
  name: 'topic_recipients',
  description:
    'List the others to whom you can write in a topic. It is refused where a post would be.',
  reach: 'direct',
  grows: [
    WITH_ACQUAINTANCES,
    {
      with: 'target',
      in: ['shares', 'actors.id'],
      why: 'It reads the shares on and above the Creative.',
    },
  ],
  input: () => ({
    topic_id: field.id('The topic'),
    after_id: field.id(`Go on after this actor; a list holds ${PAGE}`).optional(),
  }),
  kind: 'read',
  async run({ topic_id, after_id = 0 }, scope) {
    const seen = await requireOpenTopic(scope, topic_id)
    const present = await listedActorsAt(scope, seen.creative, {
      after: after_id,
      limit: PAGE + 2,
      wants: (access, one) => mayReceive(access, one, seen),
      alsoId: seen.topic.primary_agent_id,
    })
    const found = present.filter(({ id }) => id !== scope.actor.id)

    const page = found.slice(0, PAGE)
    const more = step('There are more', 'topic_recipients', { topic_id, after_id: page.at(-1)?.id })
    return {
      recipients: page.map(({ id, name }) => ({ id, name })),
      ...(found.length > PAGE && { next: [more] }),
    }
  },
  render: ({ recipients }) =>
    recipients.map(({ id, name }) => `[${id}] ${name}`).join('\n') || 'Nobody else is here.',
})
