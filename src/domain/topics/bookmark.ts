import type { Reader, Writer } from '../../ports/index.js'
import type { Scope } from '../core/index.js'
import { audiencesOf, type Message, NOTICE } from './messages.js'
import { type NewRead, noneRead, readsOf, saveReads } from './reads.js'
import { requireTopic, type Topic } from './topics.js'
import { sumOf, type Total, totalsOf } from './totals.js'
import { unreadCount } from './unread-topics.js'
import { walk } from './walk.js'

/** How far the caller has read in one topic. */
export interface Bookmark {
  readonly topic: Topic
  /** Of all that the caller sees, notices too. */
  readonly counters: readonly Total[]
  readonly read: NewRead
}

export async function requireBookmark(scope: Scope, topicId: number): Promise<Bookmark> {
  const { tx, actor } = scope
  const { topic } = await requireTopic(scope, topicId, 'read')
  const counters = (await totalsOf(tx, [topic.id], audiencesOf(actor, true))).get(topic.id) ?? []
  const read = (await readsOf(tx, actor, [topic.id])).get(topic.id)
  return { topic, counters, read: read ?? noneRead(topic.id, actor.id) }
}

export function unreadAt({ topic, counters, read }: Bookmark): number {
  return unreadCount(topic, counters, read, false)
}

export async function firstUnread(tx: Reader, bookmark: Bookmark): Promise<Message | undefined> {
  if (unreadAt(bookmark) === 0) return undefined
  return nearestOfOthers(tx, bookmark, bookmark.read.message_id + 1, 'up')
}

export function canBeUnread({ topic, read }: Bookmark, { kind, author_id }: Message): boolean {
  return author_id !== read.actor_id && (kind !== NOTICE || topic.role === 'system')
}

/** The nearest message that can count as unread. */
export async function nearestOfOthers(
  tx: Reader,
  bookmark: Bookmark,
  from: number,
  way: 'up' | 'down',
): Promise<Message | undefined> {
  const { topic, counters } = bookmark
  const streams = counters.filter(({ audience }) => audience !== NOTICE || topic.role === 'system')
  for await (const message of walk(tx, streams, from, way)) {
    if (canBeUnread(bookmark, message)) return message
  }
  return undefined
}

/** It counts from the old place or from the end, whichever is nearer, so a small step costs little. */
export async function moveBookmark(tx: Writer, bookmark: Bookmark, to: number): Promise<Bookmark> {
  const { counters, read: old } = bookmark
  const end = allRead(bookmark)
  const start = end.message_id - to <= Math.abs(to - old.message_id) ? end : old
  const sign = to > start.message_id ? 1 : -1
  const low = Math.min(to, start.message_id)
  const high = Math.max(to, start.message_id)

  const read = { ...start, message_id: to }
  for await (const message of walk(tx, low < high ? counters : [], low + 1, 'up')) {
    if (message.id > high) break
    if (message.author_id === read.actor_id) continue
    read[message.kind === NOTICE ? 'known_notices' : 'known_messages'] += sign
  }
  await saveReads(tx, [read])
  return { ...bookmark, read }
}

function allRead({ counters, read }: Bookmark): NewRead {
  const { count, newestId } = sumOf(counters)
  const notices = sumOf(counters.filter(({ audience }) => audience === NOTICE)).count
  return {
    ...read,
    message_id: newestId ?? 0,
    known_messages: count - notices,
    known_notices: notices,
  }
}
