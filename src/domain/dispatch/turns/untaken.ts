import { actors, actorsById, allows } from '../../access/index.js'
import {
  type Actor,
  type AttentionKind,
  byId,
  ifFewer,
  inOrder,
  type Scope,
  step,
  takeFirst,
} from '../../core/index.js'
import { fewTopicIds, messages, seeTopics } from '../../topics/index.js'
import { isFor, isOverdue, OFFER_MS, type Turn, turns } from '../queue/turns.js'
import { sessionIdsOf } from './sessions.js'

/** Up to so many actors, asking after each is quicker than reading a busy agent's turns. */
const SMALL_TEAM = 100

/** Shown to whoever may cancel one, if they wrote its message or are an operator. */
export const untakenTurns: AttentionKind = {
  kind: 'untaken_turn',
  heading: 'Agents that are not running',
  async find(scope, { after, limit }) {
    const { tx, actor, now } = scope
    if (actor.kind !== 'person') return []

    const untaken = inOrder<Pick<Turn, 'id'>, Turn, Turn & { agent: string }>({
      stretch: (last, most) =>
        turns.find(tx, { index: 'state', equal: ['ready'], gt: [last?.id ?? 0], limit: most }),
      compare: (a, b) => a.id - b.id,
      async keep(rows) {
        const own = await concerning(
          scope,
          rows.filter((turn) => isOverdue(turn, now)),
        )
        const agents = await actorsById(
          tx,
          own.map((turn) => turn.agent_id),
        )
        const stopped = byId(await stoppedAmong(scope, [...agents.values()]))
        return own.flatMap((turn) => {
          const agent = stopped.get(turn.agent_id)
          return agent ? { ...turn, agent: agent.name } : []
        })
      },
      after: { id: after },
      count: limit,
      shortcuts: [inFewTopics, fewOverdue, ofFewAgents].map((find) => (most) => find(scope, most)),
    })

    const found = await takeFirst(untaken, limit)
    return found.map(({ id, agent, topic_id, first_message_id, offered_at }) => ({
      id,
      title: `${agent} has not taken turn ${id}, so a message waits for its answer.`,
      detail: 'Start the agent, or cancel the turn.',
      since: offered_at,
      about: { topic_id, message_id: first_message_id, turn: id },
      next: [step('Cancel it', 'task_cancel', { task_id: id })],
    }))
  },
}

async function inFewTopics(scope: Scope, limit: number): Promise<Turn[] | undefined> {
  const ids = await fewTopicIds(scope, { sessionIds: () => sessionIdsOf(scope) }, limit)
  return ids && turns.find(scope.tx, { index: 'listing', equal: ['ready', ids] })
}

async function fewOverdue({ tx, now }: Scope, limit: number): Promise<Turn[] | undefined> {
  const overdue = { index: 'offered', equal: ['ready'], lte: [now - OFFER_MS] } as const
  return ifFewer(await turns.find(tx, { ...overdue, limit }), limit)
}

/** For when a busy agent has a long queue. */
async function ofFewAgents(scope: Scope, limit: number): Promise<Turn[] | undefined> {
  const team = ifFewer(await actors.find(scope.tx, { index: 'id', limit: SMALL_TEAM }), SMALL_TEAM)
  if (!team) return undefined

  const ids = (await stoppedAmong(scope, team)).map(({ id }) => id)
  return ifFewer(
    await turns.find(scope.tx, { index: 'agent', equal: [ids, 'ready'], limit }),
    limit,
  )
}

/** The agents that do no work. One that is between two turns is only busy. */
async function stoppedAmong({ tx, now }: Scope, some: readonly Actor[]): Promise<Actor[]> {
  const isStopped = async ({ id }: Actor) => {
    const newest = (state: Turn['state']) =>
      turns.first(tx, { index: 'agent', equal: [id, state], descending: true })
    const [running, done] = await Promise.all([newest('running'), newest('done')])
    return (running?.lease_until ?? 0) <= now && (done?.ended_at ?? 0) <= now - OFFER_MS
  }
  const agents = some.filter(({ kind }) => kind === 'agent')
  const stopped = await Promise.all(agents.map(isStopped))
  return agents.filter((_, at) => stopped[at])
}

async function concerning(scope: Scope, rows: readonly Turn[]): Promise<Turn[]> {
  const { tx, actor } = scope
  const open = rows.filter((turn) => isFor(actor, turn))
  const asked = byId(
    await messages.get(tx, actor.operator ? [] : open.flatMap((turn) => turn.message_ids)),
  )
  const own = open.filter(
    (turn) =>
      actor.operator || turn.message_ids.some((id) => asked.get(id)?.author_id === actor.id),
  )

  const seen = await seeTopics(
    scope,
    own.map(({ topic_id }) => topic_id),
  )
  return own.filter((turn) => allows(seen.get(turn.topic_id)?.level ?? 'no_access', 'write'))
}
