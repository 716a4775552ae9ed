import { actors, OWNER_ID } from '../access/index.js'
import { checksum, defineCommand, type Module, present, VERSION } from '../core/index.js'
import { SYSTEM, topicNamed } from '../topics/index.js'
import { actorLine, payloadFor } from './payload.js'

export const whoamiCommand = (modules: () => readonly Module[]) =>
  defineCommand({
    name: 'whoami',
    description: 'Say who you are, with your scope, your inbox, the environment and its version.',
    group: 'scripts',
    input: {},
    kind: 'read',
    async run(_, { tx, actor, readOnly }) {
      const { created_at } = await actors.getKnown(tx, OWNER_ID)
      const system = present(await topicNamed(tx, actor.inbox_id, SYSTEM), 'System topic')
      const without = modules().flatMap(({ name, isOff }) => (isOff ? [name] : []))
      return {
        actor: payloadFor(actor, await actors.getKnown(tx, actor.id)),
        inbox_id: actor.inbox_id,
        system_topic_id: system.id,
        scope: readOnly ? ('read' as const) : ('full' as const),
        // It tells stores apart, and stays through a backup and restore.
        environment: `env-${checksum(String(created_at))}`,
        version: VERSION,
        ...(without.length > 0 && { without }),
      }
    },
    render: ({ actor, inbox_id, system_topic_id, scope, environment, version }) =>
      [
        actorLine(actor),
        `Inbox: Creative ${inbox_id}. Notices: topic ${system_topic_id}.`,
        `Scope: ${scope}. Environment: ${environment}, pleach ${version}.`,
      ].join('\n'),
  })
