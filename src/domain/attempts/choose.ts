import type { Scope } from '../core/index.js'
import { type Creative, creatives, isStopped, readyTasks } from '../tree/index.js'
import { type Attempt, attempts, isLeased, landingQueue } from './attempts.js'
import { attemptBudget, roundBudget } from './budget.js'
import { isHeldWith } from './leases.js'
import { reviewOf } from './payload.js'
import { type Attempted, type Request, wantedAmong, wantedAttempts } from './request.js'

const FIRST_ASSIGNED = 32

/** An open attempt to go on with, or a task to begin one on. */
export interface Choice {
  readonly task: Creative
  readonly attempt?: Attempt
}

/** What is nearest to landing comes first, so that work is finished before more is begun. */
export async function choose(scope: Scope, request: Request): Promise<Choice | undefined> {
  const { take } = request
  if (take === 'none') return undefined

  const landing = take === 'work' ? undefined : await nextToLand(scope, request)
  if (landing || take === 'landing') return landing

  const free = await freeAttempts(scope, request, ['working', 'checking', 'in_review'])
  const paidFor = free.find(({ attempt }) => attempt.stage !== 'working')
  if (paidFor) return paidFor
  if (free[0]) return (await roundBudget(scope, request)) ? undefined : free[0]

  const task = await nextTask(scope, request)
  return task && !(await attemptBudget(scope, request)) ? { task } : undefined
}

/**
 * The first ready task that was assigned to the caller, or else the first that is free. One that it
 * has claimed outside any attempt is left alone, since a session of the same agent is working on it.
 */
export async function nextTask(scope: Scope, request: Request): Promise<Creative | undefined> {
  const { tx, actor } = scope
  for (let limit = FIRST_ASSIGNED; ; limit *= 8) {
    const own = await creatives.find(tx, { index: 'work', equal: [actor.id, 'workable'], limit })
    const waiting = own.filter(({ attempt_id, claimed }) => attempt_id === 0 && !claimed)
    const [assigned] = await wantedAmong(scope, request, waiting, 'write')
    if (assigned) return assigned
    if (own.length < limit) break
  }

  const { top: under, tags } = request
  return (await readyTasks(scope, { under, tags, level: 'write' }, 1))[0]?.node
}

/** Whether the worker that asks can do the attempt's next step. */
export function canTakeOn(attempt: Attempt, request: Request): boolean {
  if (attempt.has_check && !request.has_check) return false
  if (attempt.stage !== 'in_review') return attempt.stage !== 'asking'
  return attempt.runs_reviewer && request.runs_reviewer && reviewOf(attempt) === 'agent'
}

/** One attempt of a place lands at a time, whoever's it is. */
async function nextToLand(scope: Scope, request: Request): Promise<Attempted | undefined> {
  const queue = await landingQueue(scope.tx, request.place)
  if (queue.some((attempt) => isLeased(attempt, scope.now))) return undefined
  return (await freeAmong(scope, request, queue))[0]
}

async function freeAttempts(
  scope: Scope,
  request: Request,
  stages: readonly string[],
): Promise<Attempted[]> {
  const wanted = stages.filter((stage) => stage !== 'in_review' || request.runs_reviewer)
  const equal = [scope.actor.id, request.place, wanted]
  return freeAmong(scope, request, await attempts.find(scope.tx, { index: 'agent', equal }))
}

async function freeAmong(
  scope: Scope,
  request: Request,
  open: readonly Attempt[],
): Promise<Attempted[]> {
  // After a machine's sleep, a worker would otherwise take over from itself.
  const isHeld = (one: Attempt) =>
    isLeased(one, scope.now) || request.holding?.some((token) => isHeldWith(one, token))
  const free = open.filter(
    (one) => one.agent_id === scope.actor.id && !isHeld(one) && canTakeOn(one, request),
  )
  return (await wantedAttempts(scope, request, free, 'write')).filter(
    ({ task }) => !isStopped(task),
  )
}
