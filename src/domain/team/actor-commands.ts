import * as z from 'zod'
import { PleachError } from '../../ports/index.js'
import {
  actors,
  findActor,
  isKnownTo,
  LEVELS,
  OWNER_ID,
  requireOperator,
  saveActor,
  unknownActor,
} from '../access/index.js'
import { defineCommand, field, LIMITS, RANGES, step } from '../core/index.js'
import { checkIdentity, checkKind } from './checks.js'
import { enrol } from './enrol.js'
import { actorLine, payloadOf } from './payload.js'

const PAGE = RANGES.pageRows.most

const settings = {
  email: field.line('By which it can also be named').optional(),
  access: z
    .enum(LEVELS)
    .optional()
    .describe('Its access level wherever no share sets another; write unless given'),
  trusted: field.flag('An agent whose calls need no approval').optional(),
  private: field
    .flag('An agent that only its maker can name, until it is shared somewhere')
    .optional(),
  always: field
    .flag('An agent that answers every message that names nobody, where none is pinned')
    .optional(),
  keywords: field
    .nameList('Or only those with one of these words: "deploy,release"', LIMITS.keywords)
    .optional(),
  operator: field.flag('A person who manages actors').optional(),
}

export const addActor = defineCommand({
  name: 'actor_add',
  description: 'Add a person or an agent to the workspace. For operators.',
  reach: 'person',
  input: () => ({
    name: field.line('Unique, whatever the letter case'),
    kind: z.enum(['person', 'agent']).describe('What it is'),
    ...settings,
  }),
  kind: 'write',
  async run(input, { tx, actor, now }) {
    requireOperator(actor)
    const defaults = {
      email: '',
      access: 'write',
      always: false,
      keywords: [],
      trusted: false,
      private: false,
      operator: false,
    } as const
    const added = { ...defaults, ...input, created_by: actor.id, created_at: now }
    checkKind(added)
    await checkIdentity(tx, added)

    const stored = await enrol(tx, added)
    return { success: true, ...payloadOf(stored), inbox_id: stored.inbox_id }
  },
  render: (actor) => `Added ${actorLine(actor)}`,
})

export const updateActor = defineCommand({
  name: 'actor_update',
  description: "Change an actor's name, email, access or trust. For operators.",
  reach: 'person',
  destructive: true,
  input: () => ({
    actor: field.actorRef('Its id, email or name'),
    name: field.line('New name').optional(),
    ...settings,
  }),
  kind: 'write',
  async run({ actor: reference, ...changes }, { tx, actor }) {
    requireOperator(actor)
    const found = await findActor(tx, reference)
    // The owner can edit a private agent too. Otherwise nobody could once its maker is not an
    // operator.
    if (!found || !(isKnownTo(actor, found) || actor.id === OWNER_ID)) throw unknownActor(reference)

    const updated = { ...found, ...changes }
    if (updated.id === OWNER_ID && !updated.operator) {
      throw new PleachError(
        'conflict',
        "The workspace's owner stays an operator, so that there always is one.",
      )
    }
    checkKind(updated)
    await checkIdentity(tx, updated)
    await saveActor(tx, updated)
    return { success: true, ...payloadOf(updated) }
  },
  render: (actor) => `Updated ${actorLine(actor)}`,
})

export const listActors = defineCommand({
  name: 'actor_list',
  description: 'List the people and agents of the workspace.',
  group: 'topics',
  reach: 'unlisted',
  input: () => ({ after_id: field.id(`Go on after this actor; a list holds ${PAGE}`).optional() }),
  kind: 'read',
  async run({ after_id = 0 }, { tx, actor }) {
    const known = (await actors.find(tx, { index: 'id', gt: [after_id] })).filter((one) =>
      isKnownTo(actor, one),
    )
    const more = step('There are more', 'actor_list', { after_id: known[PAGE - 1]?.id })
    return {
      actors: known.slice(0, PAGE).map(payloadOf),
      ...(known.length > PAGE && { next: [more] }),
    }
  },
  render: (answer) => answer.actors.map(actorLine).join('\n'),
})
