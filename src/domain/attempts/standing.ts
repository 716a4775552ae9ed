import { actorsById, isGuest } from '../access/index.js'
import { type Scope, unique } from '../core/index.js'
import {
  type Creative,
  creatives,
  descendantsOf,
  isLeaf,
  isStopped,
  loadArchivers,
  loadHolders,
  type Readiness,
} from '../tree/index.js'
import { attempts, isLeased } from './attempts.js'
import { attemptBudget, type Budget, roundBudget, unpricedAgents } from './budget.js'
import { canTakeOn, nextTask } from './choose.js'
import { reviewOf } from './payload.js'
import { type Attempted, type Request, wantedAmong, wantedAttempts } from './request.js'
import { isBeingReviewed } from './review-turns.js'
import { OPEN_STAGES } from './rules.js'

const MOST_NAMED = 10
const MOST_COUNTED = 500
const MOST_IN_A_SUBTREE = 2000

export interface Tasks {
  readonly count: number
  /** The first ten. */
  readonly ids: readonly number[]
}

/** Where the open tasks of a request stand. Each is in one group. */
export interface Standing {
  /** Whether anything can still move without a person. */
  readonly can_move: boolean
  /** In an attempt that a worker holds, or held until its lease runs out. */
  readonly running: Tasks
  /** In an attempt that waits for a worker: to land, or for its next round. */
  readonly queued: Tasks
  /** `by` names the reviewing agents, and holds "person" if one is needed. */
  readonly in_review: Tasks & { readonly by: readonly string[] }
  readonly asking: Tasks
  /** On hold after an attempt that failed. */
  readonly failed: Tasks
  readonly held: Tasks
  /** By a blocker, or by something above it. */
  readonly blocked: Tasks
  /** Someone has it outside an attempt of this place. */
  readonly taken: Tasks
  /** Free, but not begun. */
  readonly ready: Tasks
  /** There are more tasks than were counted. */
  readonly has_more?: true
  /** The limit that keeps work from starting. */
  readonly budget?: Budget
  /** The agents that ran without reporting a cost, which `max_cost` therefore does not bound. */
  readonly unreported_by?: readonly string[]
}

type Group =
  'running' | 'queued' | 'in_review' | 'asking' | 'failed' | 'held' | 'blocked' | 'taken' | 'ready'

export async function canMove(scope: Scope, request: Request): Promise<boolean> {
  for (const one of await openAttempts(scope, request))
    if (await isMoving(scope, request, one)) return true
  return (await nextTask(scope, request)) !== undefined && !(await attemptBudget(scope, request))
}

export async function standingOf(scope: Scope, request: Request): Promise<Standing> {
  const open = await openAttempts(scope, request)
  const { tasks, isAll } = await openTasks(scope, request)
  const holderOf = await loadHolders(scope, tasks)

  const groups = new Map<number, Group>(open.map((one) => [one.task.id, groupOf(scope, one)]))
  for (const task of tasks) {
    const isOwn = task.assignee_id === scope.actor.id && !task.claimed && task.attempt_id === 0
    if (!groups.has(task.id))
      groups.set(task.id, restingGroup(task, !isOwn && holderOf(task) !== 0))
  }
  const tasksIn = (group: Group): Tasks => {
    const ids = [...groups].flatMap(([id, its]) => (its === group ? id : [])).sort((a, b) => a - b)
    return { count: ids.length, ids: ids.slice(0, MOST_NAMED) }
  }

  const reviewed = open.filter(({ task }) => groups.get(task.id) === 'in_review')
  const budget = await budgetInTheWay(scope, request, open)
  const unreported_by = await unpricedAgents(scope, request)
  return {
    can_move: await canMove(scope, request),
    running: tasksIn('running'),
    queued: tasksIn('queued'),
    in_review: { ...tasksIn('in_review'), by: await reviewersOf(scope, reviewed) },
    asking: tasksIn('asking'),
    failed: tasksIn('failed'),
    held: tasksIn('held'),
    blocked: tasksIn('blocked'),
    taken: tasksIn('taken'),
    ready: tasksIn('ready'),
    ...(!isAll && { has_more: true }),
    ...(budget && { budget }),
    ...(unreported_by.length > 0 && { unreported_by }),
  }
}

async function openAttempts(scope: Scope, request: Request): Promise<Attempted[]> {
  const equal = [request.place, OPEN_STAGES]
  const open = await attempts.find(scope.tx, { index: 'queue', equal })
  return wantedAttempts(scope, request, open, 'read')
}

async function isMoving(
  scope: Scope,
  request: Request,
  { attempt, task }: Attempted,
): Promise<boolean> {
  const { actor, now } = scope
  if (isLeased(attempt, now) || (await isBeingReviewed(scope, attempt))) return true
  if (isStopped(task) || !canTakeOn(attempt, request)) return false
  if (attempt.stage === 'working' && (await roundBudget(scope, request))) return false
  // Another agent's worker is given the time of a lease to come back for it.
  if (attempt.agent_id !== actor.id) return now < attempt.updated_at + attempt.lease_ms
  return (await wantedAmong(scope, request, [task], 'write')).length > 0
}

async function budgetInTheWay(
  scope: Scope,
  request: Request,
  open: readonly Attempted[],
): Promise<Budget | undefined> {
  if (request.max_cost === undefined && request.max_attempts === undefined) return undefined
  if (await nextTask(scope, request)) return attemptBudget(scope, request)
  const waits = open.some(
    ({ attempt }) => attempt.stage === 'working' && !isLeased(attempt, scope.now),
  )
  return waits ? roundBudget(scope, request) : undefined
}

async function openTasks(
  scope: Scope,
  request: Request,
): Promise<{ tasks: Creative[]; isAll: boolean }> {
  const { tx } = scope
  const { top } = request
  const limit = top ? MOST_IN_A_SUBTREE : MOST_COUNTED
  const newest = (state: Readiness) =>
    creatives.find(tx, { index: 'recent', equal: [state, 0], descending: true, limit })
  const lists = await Promise.all(
    top ? [descendantsOf(tx, top, limit)] : [newest('waiting'), newest('workable')],
  )
  const open = [...(top ? [top] : []), ...lists.flat()].filter(
    (row) => row.state !== 'closed' && isLeaf(row),
  )
  const leaves = await wantedAmong(scope, request, open, 'read')
  const archiverOf = await loadArchivers(tx, leaves)
  return {
    tasks: leaves.filter((task) => !archiverOf(task)),
    // A guest is not told how much there is besides.
    isAll: (isGuest(scope.actor) && !top ? [leaves] : lists).every(({ length }) => length < limit),
  }
}

function groupOf({ now }: Scope, { attempt, task }: Attempted): Group {
  if (isLeased(attempt, now)) return 'running'
  if (attempt.stage === 'in_review' || attempt.stage === 'asking') return attempt.stage
  return isStopped(task) ? 'blocked' : 'queued'
}

function restingGroup(task: Creative, isTaken: boolean): Group {
  if (task.hold !== '') return task.attempt_stage === 'failed' ? 'failed' : 'held'
  if (task.open_questions > 0) return 'asking'
  if (isStopped(task)) return 'blocked'
  return isTaken ? 'taken' : 'ready'
}

async function reviewersOf({ tx }: Scope, reviewed: readonly Attempted[]): Promise<string[]> {
  const ids = unique(
    reviewed.map(({ attempt }) => (reviewOf(attempt) === 'agent' ? attempt.reviewer_id : 0)),
  ).slice(0, MOST_NAMED)
  const agents = await actorsById(tx, ids)
  return ids.map((id) => agents.get(id)?.name ?? 'person')
}
