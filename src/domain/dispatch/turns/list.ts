import * as z from 'zod'
import { actorsById, findActorFor, isKnownTo, isWithin, unknownActor } from '../../access/index.js'
import {
  counted,
  defineCommand,
  field,
  ifFewer,
  inOrder,
  type InputOf,
  isoTime,
  quoted,
  type Scope,
  step,
  takeFirst,
  unique,
} from '../../core/index.js'
import { fewTopicIds, requireTopic, seeTopics } from '../../topics/index.js'
import { requireSeen } from '../../tree/index.js'
import {
  isFor,
  OPEN_STATES,
  type Turn,
  TURN_STATES,
  turns,
  type TurnState,
} from '../queue/turns.js'
import { isHiddenHold } from './hidden-holds.js'
import { sessionIdsOf } from './sessions.js'

export interface TurnPayload {
  readonly id: number
  readonly topic_id: number
  readonly agent: string | null
  readonly status: TurnState
  readonly message_ids: readonly number[]
  readonly attempt: number
  readonly created_at: string
  readonly started_at?: string
  readonly lease_expires_at?: string
  readonly reply_id?: number
  readonly reason?: string
}

/** All that a topic's admin is told of a turn that is private to others. */
type PrivateTurn = Pick<TurnPayload, 'id' | 'topic_id' | 'status' | 'started_at'>

const listInput = () => ({
  topic_id: field.id('Only of this topic').optional(),
  under: field.id('Only on this Creative and those under it').optional(),
  agent: field.actorRef('Only of this agent').optional(),
  status: z
    .enum(['open', 'all', ...TURN_STATES])
    .default('open')
    .describe('open is queued, ready and running'),
  limit: field.pageRows('Turns to list'),
  after_id: field.id('Go on after this turn').optional(),
})

export const listTurns = defineCommand({
  name: 'task_list',
  description:
    "List agents' turns, oldest first. In each topic one is ready or running, and the rest are queued behind it.",
  group: 'tasks',
  reach: 'unlisted',
  input: listInput,
  kind: 'read',
  async run(input, scope) {
    // With an agent named, even an id would tell whose turn it is.
    const found = await visibleTurns(scope, input, { withHiddenHolds: input.agent === undefined })
    const page = found.slice(0, input.limit)
    const shown = page.filter((turn) => isFor(scope.actor, turn))
    const hidden = page.filter((turn) => !isFor(scope.actor, turn))
    const agents = await actorsById(
      scope.tx,
      shown.map((turn) => turn.agent_id),
    )
    const more = step('There are more', 'task_list', { ...input, after_id: page.at(-1)?.id })
    return {
      tasks: shown.map((turn) => payloadOf(turn, agents.get(turn.agent_id)?.name)),
      ...(hidden.length > 0 && { private_turns: hidden.map(privatePayloadOf) }),
      ...(found.length > page.length && { next: [more] }),
    }
  },
  render: ({ tasks, private_turns = [] }) =>
    [...private_turns.map(privateLine), ...tasks.map(turnLine)].join('\n') || 'No turns.',
})

/** A page of them and, if there are more, one more. */
export async function visibleTurns(
  scope: Scope,
  input: InputOf<ReturnType<typeof listInput>>,
  { withHiddenHolds = false } = {},
): Promise<Turn[]> {
  const { tx, actor } = scope
  const { status, limit, after_id = 0 } = input
  const topic =
    input.topic_id === undefined
      ? undefined
      : (await requireTopic(scope, input.topic_id, 'read')).topic
  const top = input.under === undefined ? undefined : (await requireSeen(scope, input.under)).node
  const agent = input.agent === undefined ? undefined : await findActorFor(scope, input.agent)
  if (input.agent !== undefined && !(agent && isKnownTo(actor, agent)))
    throw unknownActor(input.agent)

  const states = statesOf(status)
  const stretch = async (last: Pick<Turn, 'id'> | undefined, most: number) => {
    const ranges = states.map((state) => narrowestRange(state, topic?.id, agent?.id))
    const rows = await Promise.all(
      ranges.map((range) => turns.find(tx, { ...range, gt: [last?.id ?? 0], limit: most })),
    )
    return rows.flat().sort(oldestFirst).slice(0, most)
  }
  const inFewTopics = async (most: number) => {
    const ids = await fewTopicIds(
      scope,
      { under: top, sessionIds: () => sessionIdsOf(scope) },
      most,
    )
    const range = ids && ({ index: 'listing', equal: [states, ids] } as const)
    return range && ifFewer(await turns.find(tx, { ...range, limit: most }), most)
  }
  const keep = async (rows: readonly Turn[]) => {
    const seen = await seeTopics(scope, unique(rows.map((turn) => turn.topic_id)))
    return rows.filter((turn) => {
      const place = seen.get(turn.topic_id)
      if (!place || (top && !isWithin(place.creative, top))) return false
      if (agent && turn.agent_id !== agent.id) return false
      return isFor(actor, turn) || (withHiddenHolds && isHiddenHold(actor, turn, place))
    })
  }

  const visible = inOrder({
    stretch,
    compare: oldestFirst,
    keep,
    after: { id: after_id },
    count: limit + 1,
    shortcuts: topic ? [] : [inFewTopics],
  })
  return takeFirst(visible, limit + 1)
}

function oldestFirst(a: Pick<Turn, 'id'>, b: Pick<Turn, 'id'>): number {
  return a.id - b.id
}

function statesOf(status: InputOf<ReturnType<typeof listInput>>['status']): readonly TurnState[] {
  if (status === 'open') return OPEN_STATES
  return status === 'all' ? TURN_STATES : [status]
}

function narrowestRange(state: TurnState, topicId?: number, agentId?: number) {
  if (topicId !== undefined) return { index: 'listing', equal: [state, topicId] } as const
  if (agentId !== undefined) return { index: 'agent', equal: [agentId, state] } as const
  return { index: 'state', equal: [state] } as const
}

function payloadOf(turn: Turn, agent: string | undefined): TurnPayload {
  const { id, topic_id, state, message_ids, lapses, created_at, lease_until, reply_id, reason } =
    turn
  return {
    id,
    topic_id,
    agent: agent ?? null,
    status: state,
    message_ids,
    attempt: lapses + 1,
    created_at: isoTime(created_at),
    ...startOf(turn),
    ...(state === 'running' && { lease_expires_at: isoTime(lease_until) }),
    ...(reply_id !== 0 && { reply_id }),
    ...(reason !== '' && { reason }),
  }
}

function privatePayloadOf(turn: Turn): PrivateTurn {
  return { id: turn.id, topic_id: turn.topic_id, status: turn.state, ...startOf(turn) }
}

function startOf({ started_at }: Turn): Pick<TurnPayload, 'started_at'> {
  return started_at === 0 ? {} : { started_at: isoTime(started_at) }
}

function privateLine({ id, topic_id, status, started_at }: PrivateTurn): string {
  const start = started_at ? `, started ${started_at}` : ''
  return `[${id}] ${status}: a private turn holds topic ${topic_id}${start}`
}

function turnLine({
  id,
  topic_id,
  agent,
  status,
  message_ids,
  attempt,
  started_at,
  reason,
}: TurnPayload): string {
  const facts = [
    counted(message_ids.length, 'message'),
    attempt > 1 && `attempt ${attempt}`,
    status === 'running' && started_at && `started ${started_at}`,
    reason && quoted(reason, 100),
  ]
  return `[${id}] ${status}: ${agent} in topic ${topic_id}, ${facts.filter(Boolean).join(', ')}`
}
