import * as z from 'zod'
import { loadPayloads, ownApprovals } from '../../approvals/index.js'
import {
  byteLength,
  defineCommand,
  field,
  type Scope,
  shorten,
  toJson,
  WITH_OTHERS_APPROVALS,
  WITH_OTHERS_QUESTIONS,
} from '../../core/index.js'
import { sessionIdsOf, visibleTurns } from '../../dispatch/index.js'
import { describeUnread, latelyActive, type UnreadPage, unreadPage } from '../../topics/index.js'
import { type Creative, loadTaskFacts, openTasksOf, readyTasks, see } from '../../tree/index.js'
import { changesOf } from './brief-changes.js'
import { loadOpenings, nextSteps } from './brief-steps.js'
import { type Brief, briefText, type Section } from './brief-text.js'

const BUDGET = 4000
const MOST_PER_SECTION = 8
const TITLE_LENGTH = 100

export const briefCommand = defineCommand({
  name: 'brief',
  description:
    'Call this first. In 4,000 characters: who you are, what you have claimed, what is ready, ' +
    'unread topics, waiting turns and approvals, and the next calls.',
  group: 'tree',
  grows: [WITH_OTHERS_APPROVALS, WITH_OTHERS_QUESTIONS],
  input: () => ({ format: field.format() }),
  kind: 'read',
  async run({ format }, scope): Promise<Brief | string> {
    const { actor } = scope
    const own = ownTasks(scope)
    const asked = {
      claims: own.then((rows) => claimsOf(scope, rows)),
      ready: readyTasks(scope, { level: 'read' }, MOST_PER_SECTION + 1),
      tasks: turnsOf(scope),
    }
    const [claims, ready, tasks, openings, { unread, page }, approvals, waiting, changes] =
      await Promise.all([
        asked.claims,
        asked.ready,
        asked.tasks,
        loadOpenings(scope, asked),
        unreadOf(scope),
        approvalsOf(scope),
        waitingFor(scope),
        changesOf(scope, own, MOST_PER_SECTION + 1),
      ])
    const next = nextSteps(scope, { tasks, claims, unread, page, approvals, waiting, ...openings })

    for (let most = MOST_PER_SECTION; ; most--) {
      const sections = {
        tasks: tasks.slice(0, most),
        claims: claims.slice(0, most),
        changes: changes.slice(0, most),
        ready: ready.slice(0, most).map(({ node: { id, title, priority } }) => ({
          id,
          title: shorten(title, TITLE_LENGTH),
          priority,
        })),
        unread: unread.slice(0, most),
        approvals: approvals.slice(0, most),
        waiting: waiting.slice(0, most),
      }
      const counts: [Section, number][] = [
        ['tasks', tasks.length],
        ['claims', claims.length],
        ['changes', changes.length],
        ['ready', ready.length],
        ['unread', unread.length],
        ['approvals', approvals.length],
        ['waiting', waiting.length],
      ]
      const brief: Brief = {
        actor: { id: actor.id, name: actor.name, kind: actor.kind, inbox_id: actor.inbox_id },
        ...sections,
        more: counts.filter(([, count]) => count > most).map(([section]) => section),
        next,
      }
      const answer = format === 'json' ? brief : briefText(brief)
      if (most === 0 || fits(typeof answer === 'string' ? answer : toJson(answer), scope))
        return answer
    }
  },
})

function fits(text: string, { maxBytes }: Scope): boolean {
  return text.length < BUDGET && (maxBytes === undefined || byteLength(text) <= maxBytes)
}

/** With the page at which the first of them is to be read. */
async function unreadOf(scope: Scope): Promise<{ unread: Brief['unread']; page?: UnreadPage }> {
  const active = await latelyActive(scope, () => sessionIdsOf(scope))
  const found = active.filter(({ unread }) => unread > 0).slice(0, MOST_PER_SECTION + 1)
  const [first] = found
  return { unread: found.map(describeUnread), page: first && (await unreadPage(scope, first)) }
}

/** Those that it can act on come first, so that a long queue never hides them. */
async function turnsOf(scope: Scope): Promise<Brief['tasks']> {
  if (scope.actor.kind !== 'agent') return []
  const own = { agent: String(scope.actor.id), limit: MOST_PER_SECTION }
  const states = ['running', 'ready', 'queued'] as const
  const open = await Promise.all(states.map((status) => visibleTurns(scope, { ...own, status })))
  return open.flat().map(({ id, topic_id, state, lease_until }) => ({
    id,
    topic_id,
    status: state === 'running' && lease_until <= scope.now ? 'lapsed' : state,
  }))
}

async function ownTasks(scope: Scope): Promise<Creative[]> {
  return (await see(scope, await openTasksOf(scope, scope.actor.id, 200))).map(({ node }) => node)
}

async function claimsOf(scope: Scope, rows: readonly Creative[]): Promise<Brief['claims']> {
  const factsOf = await loadTaskFacts(scope, rows)
  return rows
    .toSorted((a, b) => a.priority - b.priority || a.id - b.id)
    .flatMap((row) => {
      const { assignee, priority, attempt, hold, open_questions, open_blockers } = factsOf(row)
      const facts = {
        priority,
        attempt,
        hold: hold && shorten(hold, TITLE_LENGTH),
        open_questions,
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

/** By a call, since the list gathers from modules that come after this one. */
async function waitingFor(scope: Scope): Promise<Brief['waiting']> {
  const kind = z.object({
    kind: z.string(),
    heading: z.string(),
    count: z.number(),
    more: z.literal(true).optional(),
  })
  const list = await scope.call('attention_list', { limit: 1 })
  return z.object({ kinds: z.array(kind) }).parse(list).kinds
}
