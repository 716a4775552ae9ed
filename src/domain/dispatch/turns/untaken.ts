import { actorsById, allActors, allows } from '../../access/index.js'
import { type AttentionKind, byId, fillPage, type Scope, step } from '../../core/index.js'
import { messages, seeTopics } from '../../topics/index.js'
import { isFor, isOverdue, OFFER_MS, type Turn, turns } from '../queue/turns.js'

const READY = { index: 'state', equal: ['ready'] } as const

/** Up to so many ready turns name their agents more cheaply than the whole team does. */
const FEW_TURNS = 100

/** Shown to whoever may cancel one, if they wrote its message or are an operator. */
export const untakenTurns: AttentionKind = {
  kind: 'untaken_turn',
  heading: 'Agents that are not running',
  async find(scope, page) {
    const { tx, actor } = scope
    if (actor.kind !== 'person') return []

    const stopped = await stoppedAgents(scope)
    if (stopped.size === 0) return []

    const isUntaken = (turn: Turn) => stopped.has(turn.agent_id) && isOverdue(turn, scope.now)
    const found = await fillPage(
      page,
      (stretch) => turns.find(tx, { ...READY, ...stretch }),
      (rows) => concerning(scope, rows.filter(isUntaken)),
    )
    return found.map(({ id, agent_id, topic_id, first_message_id, offered_at }) => ({
      id,
      title: `${stopped.get(agent_id)} has not taken turn ${id}, so a message waits for its answer.`,
      detail: 'Start the agent, or cancel the turn.',
      since: offered_at,
      about: { topic_id, message_id: first_message_id, turn: id },
      next: [step('Cancel it', 'task_cancel', { task_id: id })],
    }))
  },
}

/** The names of those that have work and do none. One that is between two turns is only busy. */
async function stoppedAgents({ tx, now }: Scope): Promise<Map<number, string>> {
  const ready = await turns.find(tx, { ...READY, limit: FEW_TURNS })
  const candidates =
    ready.length < FEW_TURNS
      ? [
          ...(
            await actorsById(
              tx,
              ready.map((turn) => turn.agent_id),
            )
          ).values(),
        ]
      : await allActors(tx)

  const isStopped = async (id: number) => {
    const newest = (state: Turn['state']) =>
      turns.first(tx, { index: 'agent', equal: [id, state], descending: true })
    if (!(await newest('ready'))) return false

    const [running, done] = await Promise.all([newest('running'), newest('done')])
    return (running?.lease_until ?? 0) <= now && (done?.ended_at ?? 0) <= now - OFFER_MS
  }
  const agents = candidates.filter(({ kind }) => kind === 'agent')
  const stopped = await Promise.all(agents.map(({ id }) => isStopped(id)))
  return new Map(agents.filter((_, at) => stopped[at]).map(({ id, name }) => [id, name]))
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
