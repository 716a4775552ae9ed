import { causeOf, type WriteScope } from '../../core/index.js'
import { slotHolder, type Turn, turns } from './turns.js'

/** A waiting turn absorbs no more messages than its prompt can show whole. */
const MOST_MERGED = { messages: 50, chars: 20_000 }

export type TurnRequest = Pick<
  Turn,
  'topic_id' | 'agent_id' | 'message_ids' | 'message_chars' | 'audiences' | 'hops' | 'chain'
> &
  Partial<Pick<Turn, 'lapses' | 'restored' | 'reason'>>

/**
 * Queues messages for an agent in a topic: in its last waiting turn there, or else in a new one.
 */
export async function enqueue(scope: WriteScope, request: TurnRequest): Promise<Turn> {
  const { tx } = scope
  const waiting = (state: 'queued' | 'ready') =>
    turns.first(tx, {
      index: 'waiting',
      equal: [request.topic_id, request.agent_id, state],
      descending: true,
    })
  const holder = await slotHolder(tx, request.topic_id)
  const last = holder && ((await waiting('queued')) ?? (await waiting('ready')))
  if (!last || !canMerge(last, request)) return addTurn(scope, request, holder ? 'queued' : 'ready')

  const merged = {
    id: last.id,
    message_ids: [...last.message_ids, ...request.message_ids],
    message_chars: last.message_chars + request.message_chars,
    // A turn has one cause. The nearer one counts, so that a person's message always starts afresh.
    ...causeOf(request.hops < last.hops ? request : last),
  }
  await turns.update(tx, [merged])
  return { ...last, ...merged }
}

export function addTurn(
  { tx, now }: WriteScope,
  request: TurnRequest,
  state: 'queued' | 'ready' | 'cancelled',
): Promise<Turn> {
  return turns.insertOne(tx, {
    topic_id: request.topic_id,
    agent_id: request.agent_id,
    state,
    message_ids: request.message_ids,
    first_message_id: request.message_ids[0] ?? 0,
    message_chars: request.message_chars,
    audiences: request.audiences,
    ...causeOf(request),
    lapses: request.lapses ?? 0,
    restored: request.restored ?? false,
    lease_ms: 0,
    lease_until: 0,
    reply_id: 0,
    reason: request.reason ?? '',
    created_at: now,
    offered_at: state === 'ready' ? now : 0,
    started_at: 0,
    ended_at: state === 'cancelled' ? now : 0,
  })
}

/** Hands a free slot to the next in the queue. Resolves to whether the topic has any open turn. */
export async function passSlot(scope: WriteScope, topicId: number): Promise<boolean> {
  const { tx } = scope
  if (await slotHolder(tx, topicId)) return true

  const next = await turns.first(tx, { index: 'topic', equal: [topicId, 'queued'] })
  if (next) await giveSlot(scope, next)
  return next !== undefined
}

/** A turn that was passed over keeps its first time, so that nobody has to wait for it twice. */
export function giveSlot({ tx, now }: WriteScope, { id, offered_at }: Turn): Promise<void> {
  return turns.update(tx, [{ id, state: 'ready', offered_at: offered_at || now }])
}

/** A private message never shares a turn with one that others can read. */
function canMerge(turn: Turn, request: TurnRequest): boolean {
  const sorted = (audiences: readonly number[]) => audiences.toSorted((a, b) => a - b).join()
  return (
    sorted(turn.audiences) === sorted(request.audiences) &&
    turn.message_ids.length + request.message_ids.length <= MOST_MERGED.messages &&
    turn.message_chars + request.message_chars <= MOST_MERGED.chars
  )
}
