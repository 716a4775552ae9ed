import * as z from 'zod'
import { type NextStep, PleachError } from '../../../ports/index.js'
import {
  findActorFor,
  isGuest,
  isKnownTo,
  resolveEvenDeactivated,
  unknownActor,
} from '../../access/index.js'
import {
  budgetTooSmall,
  defineCommand,
  field,
  fittingItems,
  type InputOf,
  isoTime,
  LIMITS,
  parseDuration,
  parseTimestamp,
  type Scope,
  step,
  toJson,
} from '../../core/index.js'
import { type Creative, PRIORITIES, requireCreative } from '../../tree/index.js'
import type { Standing } from '../browse/rows.js'
import type { ListFilter } from './filter.js'
import { findListed } from './find-listed.js'
import { describeListed, type ListedCreative, listLine } from './listed.js'
import { cursorAt, ORDERS, readCursor } from './order.js'

/** What an answer takes beside its Creatives and the arguments of its next step, at most. */
const FRAME_COST = 300

const NO_SUCH_ACTOR = -1

const OPEN = ['ready', 'active', 'blocked', 'held', 'group'] as const satisfies Standing[]
const ALL = [...OPEN, 'done', 'note', 'archived'] as const satisfies Standing[]

export interface ListAnswer {
  readonly creatives: readonly ListedCreative[]
  readonly has_more: boolean
  readonly next_cursor?: string
  readonly next?: readonly NextStep[]
}

/** A time, or how long ago. */
type Moment = { readonly at: number } | { readonly ago: number }

const input = () => ({
  state: field
    .choiceList(`Any of open (the default), ${ALL.join(', ')} or all`, ['open', ...ALL, 'all'])
    .optional(),
  assignee: field.actorRef('A name, "me" or "none"').optional(),
  priority: field.choiceList('Any of these, from 0 (highest) to 4: "0,1"', PRIORITIES).optional(),
  tags: field.nameList('Only those with any of these tags: "bug,ui"', LIMITS.tags).optional(),
  updated_since: moment('Changed at this ISO 8601 time or later, or within "2h" or "7d"'),
  updated_before: moment('Last changed before this ISO 8601 time, or over "30d" ago'),
  under: field.id('Only what lies under this Creative').optional(),
  order: z.enum(ORDERS).default('updated').describe('The latest change first, or by priority'),
  limit: field.pageRows('Creatives to list'),
  max_chars: field.maxChars(),
  cursor: field.cursor('next_cursor of the page before, with the same filters and order'),
})

type Input = InputOf<ReturnType<typeof input>>

export const listCommand = defineCommand({
  name: 'creative_list',
  description:
    'List Creatives from anywhere in the tree by state, assignee, priority, tags or time of change. ' +
    'All filters must hold. active is taken by someone, and a group is an open parent.',
  group: 'tree',
  reach: 'unlisted',
  grows: [
    {
      with: 'workspace',
      given: ['tags'],
      in: ['creatives.listed'],
      why: 'With a tag that many have, it passes over the Creatives that lack it.',
    },
  ],
  input,
  kind: 'read',
  async run(args, scope): Promise<ListAnswer> {
    const { order, limit, max_chars, cursor } = args
    const after = cursor === undefined ? undefined : readCursor(order, cursor)
    const filter = await filterOf(args, scope)
    const found = await findListed(scope, { filter, order, after, count: limit + 1 })
    const listed = await describeListed(scope, found.slice(0, limit))

    const same = sameList(args, filter)
    const frame = FRAME_COST + toJson(same).length
    const creatives = fittingItems(listed, max_chars - frame)
    if (creatives.length === found.length) return { creatives, has_more: false }

    const last = found[creatives.length - 1]
    if (!last) throw budgetTooSmall(frame + toJson(listed[0]).length + 1)

    const next_cursor = cursorAt(order, last.node)
    const next = [step('See more', 'creative_list', { ...same, cursor: next_cursor })]
    return { creatives, has_more: true, next_cursor, next }
  },
  render: ({ creatives }) => creatives.map(listLine).join('\n') || 'Nothing matches.',
})

function moment(description: string): z.ZodOptional<z.ZodType<Moment, string>> {
  const expected = 'must be an ISO 8601 time, such as 2026-01-31, or a time ago, such as "7d"'
  return field
    .parsed<Moment, string>(expected, (value) => {
      if (typeof value !== 'string') return undefined
      const [at, ago] = [parseTimestamp(value), parseDuration(value)]
      return at === undefined ? (ago === undefined ? undefined : { ago }) : { at }
    })
    .meta({ type: 'string', description })
    .optional()
}

async function filterOf(args: Input, scope: Scope): Promise<ListFilter> {
  const { state = ['open'], priority = PRIORITIES, tags = [] } = args
  const timeOf = (when: Moment | undefined) =>
    when && ('at' in when ? when.at : Math.max(0, Math.round(scope.now - when.ago)))
  const [since, before] = [timeOf(args.updated_since), timeOf(args.updated_before)]
  if ((since ?? -Infinity) > (before ?? Infinity)) {
    throw new PleachError(
      'invalid',
      'updated_since is later than updated_before, so nothing could match. Swap them.',
    )
  }

  const under =
    args.under === undefined ? undefined : await requireCreative(scope, args.under, 'read')
  return {
    standings: state.flatMap((word) => (word === 'all' ? ALL : word === 'open' ? OPEN : word)),
    priorities: priority,
    assigneeId:
      args.assignee === undefined ? undefined : await assigneeId(scope, args.assignee, under),
    tags,
    under,
    since,
    before,
  }
}

async function assigneeId(
  scope: Scope,
  reference: string,
  under: Creative | undefined,
): Promise<number> {
  const word = reference.toLowerCase()
  if (word === 'none') return 0
  if (word === 'me') return scope.actor.id

  const actor = await findActorFor(scope, reference)
  // A guest is not told whether a name exists: an unknown one just has no tasks.
  if (isGuest(scope.actor)) return actor?.id ?? NO_SUCH_ACTOR
  if (actor && isKnownTo(scope.actor, actor)) return actor.id
  if (under) return (await resolveEvenDeactivated(scope, reference, under)).id
  throw unknownActor(reference)
}

/** The arguments for a later page. Its times are fixed, so that `7d` does not move in between. */
function sameList(args: Input, { since, before }: ListFilter): Record<string, unknown> {
  const { state, assignee, priority, tags, under, order, limit } = args
  return {
    state,
    assignee,
    priority,
    tags,
    updated_since: since === undefined ? undefined : isoTime(since),
    updated_before: before === undefined ? undefined : isoTime(before),
    under,
    order,
    limit,
  }
}
