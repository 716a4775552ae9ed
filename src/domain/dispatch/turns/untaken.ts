import { actors, actorsById, allows } from '../../access/index.js'
import {
  type AttentionKind,
  byId,
  ifFewer,
  inOrder,
  type Scope,
  step,
  takeFirst,
  unique,
} from '../../core/index.js'
import { messages, seeTopics } from '../../topics/index.js'
import { isFor, isOverdue, OFFER_MS, type Turn, turns } from '../queue/turns.js'

/** Up to so many actors, asking after each is quicker than reading a busy agent's turns. */
const SMALL_TEAM = 100

/** Shown to whoever may cancel one, if they wrote its message or are an operator. */
export const untakenTurns: AttentionKind = {
  kind: 'untaken_turn',
  heading: 'Agents that are not running',
  async find(scope, { after, limit }) {
    const { tx, actor, now } = scope
    if (actor.kind !== 'person') return []

    const untaken = inOrder<{ id: number }, Turn, Turn>({
      stretch: (last, most) =>
        turns.find(tx, { index: 'state', equal: ['ready'], gt: [last?.id ?? 0], limit: most }),
      compare: (a, b) => a.id - b.id,
      async keep(rows) {
        const own = await concerning(
          scope,
          rows.filter((turn) => isOverdue(turn, now)),
        )
        const stopped = await stoppedAmong(scope, unique(own.map((turn) => turn.agent_id)))
        return own.filter((turn) => stopped.includes(turn.agent_id))
      },
      after: { id: after },
      count: limit,
      shortcuts: [(most) => ofStoppedAgents(scope, most)],
    })
    const found = await takeFirst(untaken, limit)
    const agents = await actorsById(
      tx,
      found.map((turn) => turn.agent_id),
    )
    return found.map(({ id, agent_id, topic_id, first_message_id, offered_at }) => ({
      id,
      title: `${agents.get(agent_id)?.name} has not taken turn ${id}, so a message waits for its answer.`,
      detail: 'Start the agent, or cancel the turn.',
      since: offered_at,
      about: { topic_id, message_id: first_message_id, turn: id },
      next: [step('Cancel it', 'task_cancel', { task_id: id })],
    }))
  },
}

async function ofStoppedAgents(scope: Scope, most: number): Promise<Turn[] | undefined> {
  const { tx } = scope
  const team = ifFewer(await actors.find(tx, { index: 'id', limit: SMALL_TEAM }), SMALL_TEAM)
  if (!team) return undefined

  const agentIds = team.filter(({ kind }) => kind === 'agent').map(({ id }) => id)
  const equal = [await stoppedAmong(scope, agentIds), 'ready']
  return ifFewer(await turns.find(tx, { index: 'agent', equal, limit: most }), most)
}

/** Those that do no work. One that is between two turns is only busy. */
async function stoppedAmong({ tx, now }: Scope, agentIds: readonly number[]): Promise<number[]> {
  const isStopped = async (id: number) => {
    const newest = (state: Turn['state']) =>
      turns.first(tx, { index: 'agent', equal: [id, state], descending: true })
    const [running, done] = await Promise.all([newest('running'), newest('done')])
    return (running?.lease_until ?? 0) <= now && (done?.ended_at ?? 0) <= now - OFFER_MS
  }
  const stopped = await Promise.all(agentIds.map(isStopped))
  return agentIds.filter((_, at) => stopped[at])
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
