import { PleachError } from '../../ports/index.js'
import { counted, defineCommand, field, type Scope } from '../core/index.js'
import {
  type Bookmark,
  firstUnread,
  moveBookmark,
  nearestOfOthers,
  requireBookmark,
  unreadAt,
} from './bookmark.js'
import { settleMentions, WITH_OWN_MENTIONS } from './mentions.js'
import { requireMessages } from './messages.js'
import { sumOf } from './totals.js'

export interface Marked {
  readonly success: true
  readonly topic_id: number
  /** The read cursor. */
  readonly message_id: number | null
  readonly unread_count: number
  readonly warnings?: readonly string[]
}

export const markRead = defineCommand({
  name: 'topic_mark_read',
  description:
    'Mark a topic as read, which reading alone does not do. Your own messages never count as unread.',
  group: 'topics',
  reach: 'unlisted',
  grows: [WITH_OWN_MENTIONS],
  routine: true,
  input: () => ({
    topic_id: field.id('The topic'),
    message_id: field.id('Up to this message; the newest unless given').optional(),
    from_id: field
      .id('The first message that you saw. If an unread one is before it, nothing is marked')
      .optional(),
  }),
  kind: 'write',
  async run({ topic_id, message_id = Infinity, from_id }, scope): Promise<Marked> {
    const bookmark = await requireBookmark(scope, topic_id)
    const upTo = Math.min(message_id, sumOf(bookmark.counters).newestId ?? 0)

    if (from_id !== undefined && upTo > bookmark.read.message_id) {
      const first = await firstUnread(scope.tx, bookmark)
      if (first && first.id < from_id) {
        const warning = `Nothing was marked in topic ${bookmark.topic.id}: its unread messages start at ${first.id}, before those that you saw.`
        return { ...marked(bookmark), warnings: [warning] }
      }
    }

    await settleMentions(scope.tx, bookmark.read, upTo)
    if (from_id !== undefined && upTo <= bookmark.read.message_id) return marked(bookmark)
    return marked(await moveBookmark(scope.tx, bookmark, upTo))
  },
  render: renderMarked,
})

export const markUnread = defineCommand({
  name: 'topic_mark_unread',
  description: 'Mark a message, and all that follow it, as unread for you.',
  group: 'topics',
  reach: 'unlisted',
  input: () => ({
    topic_id: field.id('The topic'),
    message_id: field.id('From this message on; the newest of others unless given').optional(),
  }),
  kind: 'write',
  async run({ topic_id, message_id }, scope): Promise<Marked> {
    const bookmark = await requireBookmark(scope, topic_id)
    const first = await requireFirstToMark(scope, bookmark, message_id)
    if (first > bookmark.read.message_id) return marked(bookmark)
    return marked(await moveBookmark(scope.tx, bookmark, first - 1))
  },
  render: renderMarked,
})

async function requireFirstToMark(
  scope: Scope,
  bookmark: Bookmark,
  messageId: number | undefined,
): Promise<number> {
  const { topic, counters } = bookmark
  if (messageId !== undefined) {
    await requireMessages(scope, [messageId], {
      name: `in topic ${topic.id}`,
      holds: (rows) => rows.filter((message) => message.topic_id === topic.id),
    })
  }

  const first =
    messageId === undefined
      ? await nearestOfOthers(scope.tx, bookmark, sumOf(counters).newestId ?? 0, 'down')
      : await nearestOfOthers(scope.tx, bookmark, messageId, 'up')
  if (first) return first.id

  const where = messageId === undefined ? '' : ` from message ${messageId} on`
  throw new PleachError(
    'invalid',
    `Nobody else has written in topic ${topic.id}${where}, and only the messages of others can be unread.`,
  )
}

function marked(bookmark: Bookmark): Marked {
  return {
    success: true,
    topic_id: bookmark.topic.id,
    message_id: bookmark.read.message_id || null,
    unread_count: unreadAt(bookmark),
  }
}

function renderMarked({ topic_id, unread_count }: Marked): string {
  return `Topic ${topic_id} has ${counted(unread_count, 'unread message')}.`
}
