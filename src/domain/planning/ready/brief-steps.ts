import type { NextStep } from '../../../ports/index.js'
import { allows } from '../../access/index.js'
import { type Scope, step } from '../../core/index.js'
import { findStandstill } from '../../dispatch/index.js'
import type { UnreadPage } from '../../topics/index.js'
import { isLeaf, readyTasks, seeIds, type Seen } from '../../tree/index.js'
import type { Brief, Section } from './brief-text.js'

/** Messages before the first unread one, which come with it if there is room. */
const CONTEXT = 5

/** What the caller could do next. */
interface Openings {
  readonly active: Brief['claims'][number] | undefined
  readonly mayClaim: boolean
  readonly mayTake: boolean
}

interface Found extends Openings, Pick<Brief, Exclude<Section, 'ready' | 'changes'>> {
  readonly page?: UnreadPage
}

/** Each is looked into as soon as its section is there, which saves round trips. */
export async function loadOpenings(
  scope: Scope,
  sections: {
    claims: Promise<Brief['claims']>
    ready: Promise<readonly Seen[]>
    tasks: Promise<Brief['tasks']>
  },
): Promise<Openings> {
  const [active, mayClaim, mayTake] = await Promise.all([
    sections.claims.then((claims) => activeTask(scope, claims)),
    sections.ready.then((ready) => mayClaimTask(scope, ready)),
    sections.tasks.then((tasks) => mayTakeTurn(scope, tasks)),
  ])
  const isInAttempt = (await sections.claims).some(({ attempt }) => attempt === 'working')
  return { active, mayClaim: !active && !isInAttempt && mayClaim, mayTake }
}

/** Only calls that the caller's access lets succeed. */
export function nextSteps(
  { actor }: Scope,
  { tasks, claims, unread, page, approvals, waiting, active, mayClaim, mayTake }: Found,
): NextStep[] {
  const isPerson = actor.kind === 'person'
  const [topic] = unread
  const held = active ? undefined : claims.find(({ hold }) => hold !== undefined)
  const [approval] = approvals
  const turn = tasks.find(({ status }) => status === 'running')
  const steps = [
    turn && step('End your turn', 'task_finish', { task_id: turn.id, reply: '…' }),
    !turn && mayTake && step('Answer what waits for you', 'task_next'),
    approval && isPerson && step('Decide what is waiting', 'approval_list'),
    approval &&
      !isPerson &&
      step('See whether it was decided', 'approval_status', { id: approval.id }),
    waiting.some(({ kind }) => kind !== 'approval') &&
      unlistedStep(isPerson, 'See what waits for you', 'attention_list'),
    page && step('Catch up', 'topic_messages', { ...page, limit: page.limit + CONTEXT }),
    topic && page && markReadStep(topic.topic_id, page, isPerson),
    active &&
      step('Go on with your task', 'creative_retrieval_service', {
        id: active.id,
        include_comments: true,
      }),
    active && step('When it is done', 'creative_update_service', { id: active.id, progress: 1 }),
    held &&
      step('See whether your hold can end', 'creative_retrieval_service', {
        id: held.id,
        include_comments: true,
      }),
    mayClaim && step('Take a task', 'creative_ready', { claim: true }),
    !active && !mayClaim && step('See the plan', 'creative_retrieval_service'),
  ]
  return steps.filter((one) => typeof one === 'object')
}

async function mayClaimTask(scope: Scope, ready: readonly Seen[]): Promise<boolean> {
  if (ready.some(({ nodeLevel }) => allows(nodeLevel, 'write'))) return true
  return ready.length > 0 && (await readyTasks(scope, { level: 'write' }, 1)).length > 0
}

async function mayTakeTurn(scope: Scope, tasks: Brief['tasks']): Promise<boolean> {
  if (tasks.some(({ status }) => status === 'ready' || status === 'lapsed')) return true
  return tasks.length > 0 && (await findStandstill(scope)) !== undefined
}

/**
 * A task that was split does not count: it can only be finished through its children. Nor does one
 * in an attempt, which may be that of another lane.
 */
async function activeTask(
  scope: Scope,
  claims: Brief['claims'],
): Promise<Brief['claims'][number] | undefined> {
  const free = claims.filter(
    (task) =>
      (task.hold ?? task.open_questions ?? task.open_blockers ?? task.attempt) === undefined,
  )
  const seen = await seeIds(
    scope,
    free.map(({ id }) => id),
  )
  return free.find(({ id }) => {
    const task = seen.get(id)
    return task !== undefined && allows(task.contentLevel, 'write') && isLeaf(task.content)
  })
}

/** It stops at the end of the page, so that what was not shown stays unread. */
function markReadStep(topic_id: number, page: UnreadPage, isPerson: boolean): NextStep {
  const args = { topic_id, message_id: page.max_message_id }
  return unlistedStep(isPerson, 'Then mark it read', 'topic_mark_read', args)
}

/** An agent's client offers only the listed tools. */
function unlistedStep(
  isPerson: boolean,
  why: string,
  tool: string,
  args: Record<string, unknown> = {},
): NextStep {
  return isPerson
    ? step(why, tool, args)
    : step(why, 'meta_tool', { action: 'run', tool_name: tool, arguments: args })
}
