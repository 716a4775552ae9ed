import type { Reader, Writer } from '../../ports/index.js'
import {
  type Actor,
  boolean,
  defineTable,
  groupBy,
  integer,
  type RowOf,
  unique,
} from '../core/index.js'
import { type Addressed, NOTICE, PUBLIC } from './messages.js'

/**
 * How far each actor has read in a topic. The counts are of the messages that it has read, which
 * are those up to its cursor and its own, so that an unread count is a subtraction.
 */
export const reads = defineTable('topic_reads', {
  columns: {
    topic_id: integer,
    actor_id: integer,
    message_id: integer,
    known_messages: integer,
    known_notices: integer,
    /** A mention of the actor may wait here. Each post reads this row, and so knows whether to look. */
    mentioned: boolean,
  },
  unique: { topic: ['topic_id', 'actor_id'] },
})

export type Read = RowOf<typeof reads>
export type NewRead = Omit<Read, 'id'> & { id?: number }

export function noneRead(topic_id: number, actor_id: number): NewRead {
  return {
    topic_id,
    actor_id,
    message_id: 0,
    known_messages: 0,
    known_notices: 0,
    mentioned: false,
  }
}

export async function readsOf(
  tx: Reader,
  actor: Actor,
  topicIds: readonly number[],
): Promise<Map<number, Read>> {
  const rows = await reads.find(tx, { index: 'topic', equal: [topicIds, actor.id] })
  return new Map(rows.map((read) => [read.topic_id, read]))
}

/** Adds a message to a reader's counts, or takes it out, if it belongs in them. */
export function countIn(read: NewRead, { message, audiences }: Addressed, sign: 1 | -1): boolean {
  if (message.id > read.message_id && message.author_id !== read.actor_id) return false
  if (message.kind === NOTICE) read.known_notices += sign
  else if (message.kind === PUBLIC || audiences.includes(read.actor_id)) read.known_messages += sign
  else return false
  return true
}

/**
 * A new message is past every cursor, so it counts as read for its author alone. Gives the rows that
 * the authors had.
 */
export async function countAsOwn(tx: Writer, added: readonly Addressed[]): Promise<Read[]> {
  const topicIds = unique(added.map(({ message }) => message.topic_id))
  const authorIds = unique(added.map(({ message }) => message.author_id)).filter((id) => id !== 0)
  const own = await reads.find(tx, { index: 'topic', equal: [topicIds, authorIds] })
  await recount(tx, own, added, [])
  return own
}

/** Keeps the readers' counts true while messages come into topics and leave them. */
export async function adjustReads(
  tx: Writer,
  came: readonly Addressed[],
  left: readonly Addressed[],
): Promise<void> {
  const topicIds = unique([...came, ...left].map(({ message }) => message.topic_id))
  await recount(tx, await reads.find(tx, { index: 'topic', equal: [topicIds] }), came, left)
}

async function recount(
  tx: Writer,
  rows: readonly NewRead[],
  came: readonly Addressed[],
  left: readonly Addressed[],
): Promise<void> {
  const byTopic = groupBy(rows, (read) => read.topic_id)
  const touched = new Set<NewRead>()

  for (const [changes, sign] of [
    [left, -1],
    [came, 1],
  ] as const) {
    for (const addressed of changes) {
      const { topic_id, author_id } = addressed.message
      const readers = byTopic.get(topic_id) ?? []
      if (author_id !== 0 && !readers.some((read) => read.actor_id === author_id))
        readers.push(noneRead(topic_id, author_id))
      byTopic.set(topic_id, readers)
      for (const read of readers) if (countIn(read, addressed, sign)) touched.add(read)
    }
  }
  await saveReads(tx, [...touched])
}

export async function saveReads(tx: Writer, rows: readonly NewRead[]): Promise<void> {
  const changes = rows.flatMap(({ id, message_id, known_messages, known_notices }) =>
    id === undefined ? [] : { id, message_id, known_messages, known_notices },
  )
  await reads.update(tx, changes)
  await reads.insertLater(
    tx,
    rows.filter((read) => read.id === undefined),
  )
}
