import * as z from 'zod'
import { PleachError } from '../../ports/index.js'
import {
  EVERYONE,
  LEVELS,
  resolveActor,
  resolveEvenDeactivated,
  setShare,
} from '../access/index.js'
import { defineCommand, field } from '../core/index.js'
import { requireCreative } from '../tree/index.js'

export const shareCreative = defineCommand({
  name: 'creative_share',
  description:
    'Give an actor, or everyone, a level of access to a Creative and all that is under it. Needs admin access.',
  group: 'tree',
  reach: 'unlisted',
  destructive: true,
  input: () => ({
    id: field.id('The Creative'),
    actor: field.actorRef('An id, email or name, or "everyone"'),
    level: z.enum([...LEVELS, 'inherit']).describe('inherit removes the share'),
  }),
  kind: 'write',
  async run({ id, actor: reference, level }, scope) {
    const creative = await requireCreative(scope, id, 'admin')
    const isRemoval = level === 'inherit'
    const resolve = isRemoval ? resolveEvenDeactivated : resolveActor
    const actor =
      reference.toLowerCase() === 'everyone' ? undefined : await resolve(scope, reference, creative)
    if (actor?.id === creative.owner_id && !isRemoval) {
      throw new PleachError(
        'conflict',
        `${actor.name} owns Creative ${creative.id}, and an owner always has admin access.`,
      )
    }

    const share = { creative_id: creative.id, actor_id: actor?.id ?? EVERYONE }
    await setShare(scope.tx, { ...share, level: isRemoval ? undefined : level })
    return { success: true, id: creative.id, actor: actor?.name ?? 'everyone', level }
  },
  render: ({ id, actor, level }) =>
    level === 'inherit'
      ? `Removed the share of Creative ${id} to ${actor}.`
      : `Shared Creative ${id} with ${actor}: ${level}.`,
})
