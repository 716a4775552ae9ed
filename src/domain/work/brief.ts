import { allows } from '../access/levels.js'
import { ownApprovals } from '../approvals/inspect.js'
import { loadPayloads } from '../approvals/payload.js'
import { defineCommand, step } from '../commands/command.js'
import * as field from '../commands/fields.js'
import type { NextStep } from '../commands/refusal.js'
import type { Scope } from '../commands/scope.js'
import { shorten } from '../text/clip.js'
import { toJson } from '../text/json.js'
import { type UnreadTopic, unreadTopics } from '../topics/unread-topics.js'
import { openWorkOf } from '../tree/claims.js'
import { isLeaf } from '../tree/creatives.js'
import { see, seeIds } from '../tree/seen.js'
import { loadWorkFacts } from '../tree/work-facts.js'
import { visibleTasks } from '../turns/task-commands.js'
import { type Brief, briefText, type Section } from './brief-text.js'
import { readyTasks } from './ready-queue.js'
import { describeReady } from './ready.js'

const BUDGET = 4000
const MOST_PER_SECTION = 8
const TITLE_LENGTH = 100

export const briefCommand = defineCommand({
  name: 'brief',
  description:
    'Call this first. In 4,000 characters: who you are, what you have claimed, what is ready, ' +
    'unread topics, waiting tasks and approvals, and the next calls.',
  group: 'tree',
  input: { format: field.format() },
  kind: 'read',
  async run({ format }, scope): Promise<Brief | string> {
    const { actor } = scope
    const [claims, ready, unread, approvals] = [
      await claimsOf(scope),
      await describeReady(scope, await readyTasks(scope, { level: 'read' }, MOST_PER_SECTION + 1)),
      await unreadTopics(scope, MOST_PER_SECTION + 1),
      await approvalsOf(scope),
    ]

    const tasks = await tasksOf(scope)
    const next = await nextSteps(scope, { tasks, claims, ready, unread, approvals })

    for (let most = MOST_PER_SECTION; ; most--) {
      const sections = {
        tasks: tasks.slice(0, most),
        claims: claims.slice(0, most),
        ready: ready.slice(0, most).map(({ id, title, priority }) => ({
          id,
          title: shorten(title, TITLE_LENGTH),
          priority,
        })),
        unread: unread.slice(0, most),
        approvals: approvals.slice(0, most),
      }
      const counts: [Section, number][] = [
        ['tasks', tasks.length],
        ['claims', claims.length],
        ['ready', ready.length],
        ['unread', unread.length],
        ['approvals', approvals.length],
      ]
      const brief: Brief = {
        actor: { id: actor.id, name: actor.name, kind: actor.kind, inbox_id: actor.inbox_id },
        ...sections,
        more: counts.filter(([, count]) => count > most).map(([section]) => section),
        next,
      }
      const answer = format === 'json' ? brief : briefText(brief)
      if ((typeof answer === 'string' ? answer : toJson(answer)).length < BUDGET || most === 0)
        return answer
    }
  },
})

/** Those that it can act on come first, so that a long queue never hides them. */
async function tasksOf(scope: Scope): Promise<Brief['tasks']> {
  if (scope.actor.kind !== 'agent') return []
  const own = { agent: String(scope.actor.id), limit: MOST_PER_SECTION }
  const open = [
    ...(await visibleTasks(scope, { ...own, status: 'running' })),
    ...(await visibleTasks(scope, { ...own, status: 'ready' })),
    ...(await visibleTasks(scope, { ...own, status: 'queued' })),
  ]
  return open.map(({ id, topic_id, state, lease_until }) => ({
    id,
    topic_id,
    status: state === 'running' && lease_until <= scope.now ? 'lapsed' : state,
  }))
}

async function claimsOf(scope: Scope): Promise<Brief['claims']> {
  const rows = (await see(scope, await openWorkOf(scope, scope.actor.id, 200))).map(
    ({ node }) => node,
  )
  const factsOf = await loadWorkFacts(scope, rows)
  return rows
    .sort((a, b) => a.priority - b.priority || a.id - b.id)
    .flatMap((row) => {
      const { assignee, priority, hold, open_blockers } = factsOf(row)
      const facts = {
        priority,
        hold: hold && shorten(hold, TITLE_LENGTH),
        open_blockers: open_blockers?.slice(0, 5),
      }
      return assignee === undefined
        ? []
        : { id: row.id, title: shorten(row.title, TITLE_LENGTH), ...facts }
    })
}

async function approvalsOf(scope: Scope): Promise<Brief['approvals']> {
  const rows = await ownApprovals(scope, 'pending', 0)
  return rows
    .map(await loadPayloads(scope, rows))
    .map(({ id, agent, summary }) => ({ id, agent, summary }))
}

/** Only calls that the caller's access lets succeed. */
async function nextSteps(
  scope: Scope,
  { tasks, claims, ready, unread, approvals }: Pick<Brief, Section>,
): Promise<NextStep[]> {
  const isPerson = scope.actor.kind === 'person'
  const active = await activeTask(scope, claims)
  const mayClaim =
    !active && ready.length > 0 && (await readyTasks(scope, { level: 'write' }, 1)).length > 0
  const held = active ? undefined : claims.find(({ hold }) => hold !== undefined)
  const [topic] = unread
  const [approval] = approvals
  const turn = tasks.find(({ status }) => status === 'running')
  const steps = [
    turn && step('End your turn', 'task_finish', { task_id: turn.id, reply: '…' }),
    !turn &&
      tasks.some(({ status }) => status === 'ready' || status === 'lapsed') &&
      step('Answer what waits for you', 'task_next'),
    approval && isPerson && step('Decide what is waiting', 'approval_list'),
    approval &&
      !isPerson &&
      step('See whether it was decided', 'approval_status', { id: approval.id }),
    topic &&
      step('Catch up', 'topic_messages', {
        topic_ids: String(topic.topic_id),
        limit: Math.min(topic.unread_count + 5, 50),
        ...(topic.system && { include_system: true }),
      }),
    topic && markReadStep(topic, isPerson),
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

/** A task that was split is not one: it can only be finished through its children. */
async function activeTask(
  scope: Scope,
  claims: Brief['claims'],
): Promise<Brief['claims'][number] | undefined> {
  const free = claims.filter((task) => task.hold === undefined && task.open_blockers === undefined)
  const seen = await seeIds(
    scope,
    free.map(({ id }) => id),
  )
  return free.find(({ id }) => {
    const task = seen.get(id)
    return (
      task?.contentLevel !== undefined && allows(task.contentLevel, 'write') && isLeaf(task.content)
    )
  })
}

/** It stops at the newest message of now, so that what is posted meanwhile stays unread. */
function markReadStep({ topic_id, newest_message_id }: UnreadTopic, isPerson: boolean): NextStep {
  const why = 'Then mark it read'
  const args = { topic_id, message_id: newest_message_id }
  // An agent's client offers only the listed tools.
  return isPerson
    ? step(why, 'topic_mark_read', args)
    : step(why, 'meta_tool', { action: 'run', tool_name: 'topic_mark_read', arguments: args })
}
