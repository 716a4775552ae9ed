import type { Reader } from '../../../ports/index.js'
import {
  type Actor,
  boolean,
  defineTable,
  integer,
  json,
  oneOf,
  type RowOf,
  text,
} from '../../core/index.js'
import { PUBLIC } from '../../topics/index.js'

/**
 * One open turn of a topic has its slot: it is `ready`, and then `running`. The others are
 * `queued`. A `lapsed` turn is requeued under a new id, so its old holder cannot finish it.
 */
export const TURN_STATES = [
  'queued',
  'ready',
  'running',
  'done',
  'failed',
  'cancelled',
  'lapsed',
] as const
export type TurnState = (typeof TURN_STATES)[number]

export const OPEN_STATES = ['queued', 'ready', 'running'] as const satisfies TurnState[]

/** How long a `ready` turn keeps the slot from other agents. */
export const OFFER_MS = 60_000

export const turns = defineTable('tasks', {
  columns: {
    topic_id: integer,
    agent_id: integer,
    state: oneOf<TurnState>(),
    /** What it answers, oldest first. All but the first were absorbed. */
    message_ids: json<readonly number[]>(),
    /** Its place in the topic's queue. */
    first_message_id: integer,
    message_chars: integer,
    /** The audience of its messages, and so of its reply. */
    audiences: json<readonly number[]>(),
    hops: integer,
    chain: text,
    lapses: integer,
    /** It holds messages that a failed turn had absorbed. */
    restored: boolean,
    lease_ms: integer,
    lease_until: integer,
    reply_id: integer,
    /** Why it failed or was cancelled. */
    reason: text,
    created_at: integer,
    /** When it got the slot, or 0. It keeps this while it is passed over: see `passing-over.ts`. */
    offered_at: integer,
    /** When its agent took it, or 0. */
    started_at: integer,
    ended_at: integer,
  },
  indexes: {
    topic: ['topic_id', 'state', 'first_message_id'],
    agent: ['agent_id', 'state'],
    waiting: ['topic_id', 'agent_id', 'state', 'first_message_id'],
    lease: ['state', 'lease_until'],
    state: ['state'],
    offered: ['state', 'offered_at'],
    listing: ['state', 'topic_id'],
  },
})

export type Turn = RowOf<typeof turns>

export function isOpen(turn: Turn): boolean {
  return OPEN_STATES.some((state) => state === turn.state)
}

export function isFor(actor: Actor, turn: Pick<Turn, 'audiences'>): boolean {
  return turn.audiences.includes(PUBLIC) || turn.audiences.includes(actor.id)
}

/** Whether it got the slot so long ago that others may go first. */
export function isOverdue({ state, offered_at }: Turn, now: number): boolean {
  const wasOffered = state === 'ready' || (state === 'queued' && offered_at !== 0)
  return wasOffered && offered_at + OFFER_MS <= now
}

/** The turn that has the topic's slot. A topic with any open turn has one. */
export function slotHolder(tx: Reader, topicId: number): Promise<Turn | undefined> {
  return turns.first(tx, { index: 'topic', equal: [topicId, ['ready', 'running']] })
}
