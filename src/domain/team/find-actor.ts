import { actorByExternalId, isKnownTo, OWNER_ID, requireOperator } from '../access/index.js'
import { defineCommand, field } from '../core/index.js'
import { actorLine, payloadFor } from './payload.js'

export const findActorCommand = defineCommand({
  name: 'actor_find',
  description:
    'Find the actor, active or not, that has an external_id. With none, actor is null. For operators.',
  reach: 'person',
  input: () => ({ external_id: field.externalKey('Exactly as it was set') }),
  kind: 'read',
  async run({ external_id }, { tx, actor }) {
    requireOperator(actor)
    const found = await actorByExternalId(tx, external_id)
    const isShown = found && (isKnownTo(actor, found) || actor.id === OWNER_ID)
    return { actor: isShown ? payloadFor(actor, found) : null }
  },
  render: ({ actor }) => (actor ? actorLine(actor) : 'No actor has that external id.'),
})
