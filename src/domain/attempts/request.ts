import * as z from 'zod'
import { PleachError } from '../../ports/index.js'
import { allows, isWithin } from '../access/index.js'
import {
  byId,
  field,
  type InputOf,
  type Level,
  type Limit,
  LIMITS,
  type Scope,
} from '../core/index.js'
import { type Creative, creatives, hasAnyTag, requireCreative, see } from '../tree/index.js'
import type { Attempt } from './attempts.js'

const MOST_HELD = 100

const name = (description: string, limit: Limit) =>
  field.line(description, limit).refine((text) => text !== '', 'must hold some text')

export const nextFields = () => ({
  place: name('Names the repository and the target, the same for all its workers', LIMITS.reason),
  into: name('The target branch', LIMITS.name),
  review: field.actorRef('"person", "none", or an agent').default('person'),
  runs_reviewer: field.flag('You run that agent yourself, and report its review').default(false),
  rounds: z.int().min(1).max(100).default(3).describe('How often the agent may try'),
  has_check: field.flag('Whether the work is checked').default(false),
  under: field.id('Only in this subtree').optional(),
  tags: field.nameList('Only tasks with any of these tags', LIMITS.tags).optional(),
  max_cost: z
    .number()
    .min(0)
    .optional()
    .describe('No round starts once the subtree, or else the place, has cost this many dollars'),
  max_attempts: z
    .int()
    .min(0)
    .optional()
    .describe('No attempt begins once the subtree, or else the place, has had this many'),
  take: z
    .enum(['work', 'landing', 'any', 'none'])
    .default('any')
    .describe('The steps that you want'),
  holding: z
    .array(field.secret('A token'))
    .max(MOST_HELD)
    .optional()
    .describe(
      'The tokens of the steps that you are at. They are not handed to you again, even if their leases have run out',
    ),
  drain: field.flag('End the wait once nothing can move without a person').default(false),
  wait: field.wait('Seconds to wait for one').optional(),
  lease: z.number().min(1).max(86_400).default(60).describe('Seconds for which it is yours'),
})

export type NextInput = InputOf<ReturnType<typeof nextFields>>

/** What a worker asks for. */
export interface Request extends NextInput {
  /** What `under` names. */
  readonly top: Creative | undefined
}

export interface Attempted {
  readonly attempt: Attempt
  readonly task: Creative
}

export async function readRequest(scope: Scope, input: NextInput): Promise<Request> {
  const { actor } = scope
  if (actor.kind !== 'agent') {
    throw new PleachError(
      'forbidden',
      `Only agents make attempts, and ${actor.name} is a person. Make the call as an agent.`,
    )
  }
  const { under } = input
  return {
    ...input,
    top: under === undefined ? under : await requireCreative(scope, under, 'read'),
  }
}

/** Those of the tasks that the request is about, and on which the caller has the level. */
export async function wantedAmong(
  scope: Scope,
  { top, tags = [] }: Request,
  tasks: readonly Creative[],
  level: Level,
): Promise<Creative[]> {
  const wanted = tasks.filter(
    (task) => (!top || isWithin(task, top)) && (tags.length === 0 || hasAnyTag(task, tags)),
  )
  return (await see(scope, wanted))
    .filter(({ nodeLevel }) => allows(nodeLevel, level))
    .map(({ node }) => node)
}

/** The same for open attempts, in their order. */
export async function wantedAttempts(
  scope: Scope,
  request: Request,
  open: readonly Attempt[],
  level: Level,
): Promise<Attempted[]> {
  const ids = open.map(({ creative_id }) => creative_id)
  const tasks = byId(await wantedAmong(scope, request, await creatives.get(scope.tx, ids), level))
  return open.flatMap((attempt) => {
    const task = tasks.get(attempt.creative_id)
    return task ? { attempt, task } : []
  })
}
