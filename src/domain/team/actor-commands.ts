import * as z from 'zod'
import { type NextStep, PleachError } from '../../ports/index.js'
import {
  actors,
  isDeactivated,
  isGuest,
  isKnownTo,
  LEVELS,
  OWNER_ID,
  refuseErased,
  requireOperator,
  saveActor,
  type StoredActor,
} from '../access/index.js'
import {
  counted,
  defineCommand,
  field,
  ifFewer,
  inOrder,
  LIMITS,
  RANGES,
  type Scope,
  step,
  takeFirst,
} from '../core/index.js'
import { WITH_ACQUAINTANCES, acquaintanceIds } from '../topics/index.js'
import { rootsOwnedBy } from '../tree/index.js'
import { checkIdentity, checkKind, requireManaged } from './checks.js'
import { enrol } from './enrol.js'
import { actorLine, type ActorPayload, nameOnly, payloadFor } from './payload.js'

const PAGE = RANGES.pageRows.most

/** What ends a line, or turns round the text that follows, such as the actor's real name. */
const STEERING = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/u

const settings = () => ({
  email: z
    .string()
    .trim()
    .check(field.within(LIMITS.name))
    .overwrite((email) => (email.toLowerCase() === 'none' ? '' : email))
    .refine((email) => !/\p{Cc}/u.test(email), 'must be one line of text')
    .describe('By which it can also be named; "none" clears it')
    .optional(),
  display_name: z
    .string()
    .trim()
    .check(field.within(LIMITS.name))
    .refine((name) => !STEERING.test(name), 'must be one line, with no control characters')
    .describe('What the console shows beside its name; it need not be unique, and "" clears it')
    .optional(),
  external_id: field.externalId('Your own unique key for it; "" clears it').optional(),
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
})

export const addActor = defineCommand({
  name: 'actor_add',
  description: 'Add a person or an agent to the workspace. For operators.',
  reach: 'person',
  input: () => ({
    name: field.line('Unique, whatever the letter case'),
    kind: z.enum(['person', 'agent']).describe('What it is'),
    ...settings(),
  }),
  kind: 'write',
  async run(input, { tx, actor, now }) {
    requireOperator(actor)
    const defaults = {
      email: '',
      external_id: '',
      display_name: '',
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
    return { success: true, ...payloadFor(actor, stored), inbox_id: stored.inbox_id }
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
    ...settings(),
  }),
  kind: 'write',
  async run({ actor: reference, ...changes }, scope) {
    const { tx, actor } = scope
    requireOperator(actor)
    const found = await requireManaged(scope, reference)
    refuseErased(found)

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
    const advice = changes.access === 'no_access' ? await stillOwned(scope, updated) : {}
    return { success: true, ...payloadFor(actor, updated), ...advice }
  },
  render: (actor) => `Updated ${actorLine(actor)}`,
})

export const listActors = defineCommand({
  name: 'actor_list',
  description:
    'List the people and agents of the workspace. A guest gets only the names of those they work with.',
  group: 'topics',
  reach: 'unlisted',
  grows: [WITH_ACQUAINTANCES],
  input: () => ({
    after_id: field.id(`Go on after this actor; a list holds ${PAGE}`).optional(),
    deactivated: field.flag('List the deactivated ones instead').optional(),
  }),
  kind: 'read',
  async run({ after_id = 0, deactivated }, scope) {
    const { tx, actor } = scope
    const met = isGuest(actor) ? await acquaintanceIds(scope) : undefined
    const keep = (rows: StoredActor[]) =>
      rows.filter((one) => isKnownTo(actor, one) && isDeactivated(one) === Boolean(deactivated))
    const known = met
      ? keep(
          await actors.get(
            tx,
            [...met].filter((id) => id > after_id),
          ),
        )
      : await takeFirst(teamInOrder(scope, after_id, keep, deactivated), PAGE + 1)

    const listed = (one: StoredActor): ActorPayload =>
      met && one.id !== actor.id ? nameOnly(one) : payloadFor(actor, one)
    const more = step('There are more', 'actor_list', {
      after_id: known[PAGE - 1]?.id,
      ...(deactivated && { deactivated }),
    })
    return {
      actors: known.slice(0, PAGE).map(listed),
      ...(known.length > PAGE && { next: [more] }),
    }
  },
  render: (answer) => answer.actors.map(actorLine).join('\n') || 'Nobody.',
})

function teamInOrder(
  { tx }: Scope,
  afterId: number,
  keep: (rows: StoredActor[]) => StoredActor[],
  deactivated = false,
): AsyncGenerator<StoredActor[]> {
  const fewDeactivated = async (limit: number) =>
    ifFewer(await actors.find(tx, { index: 'standing', gt: [0], limit }), limit)
  return inOrder<{ id: number }, StoredActor, StoredActor>({
    stretch: (last, limit) => actors.find(tx, { index: 'id', gt: [last?.id ?? 0], limit }),
    compare: (a, b) => a.id - b.id,
    keep: async (rows) => keep(rows),
    after: { id: afterId },
    count: PAGE + 1,
    shortcuts: deactivated ? [fewDeactivated] : [],
    isNarrow: deactivated,
  })
}

/** No access looks like a way to shut someone out, but an owner keeps admin access. */
async function stillOwned(
  { tx }: Scope,
  actor: StoredActor,
): Promise<{ warnings?: string[]; next?: NextStep[] }> {
  const { length } = await rootsOwnedBy(tx, actor.id)
  if (length === 0) return {}

  const owns = `${actor.name} still owns ${counted(length, 'root')}, and keeps admin access there.`
  if (actor.id === OWNER_ID) return { warnings: [owns] }
  return {
    warnings: [`${owns} To shut them out and hand that over, deactivate them.`],
    next: [
      step('See what that would do', 'actor_deactivate', { actor: actor.name, dry_run: true }),
    ],
  }
}
