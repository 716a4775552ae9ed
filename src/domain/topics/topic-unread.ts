import {
  charsWithin,
  counted,
  defineCommand,
  field,
  intoRange,
  present,
  RANGES,
  type Scope,
  step,
} from '../core/index.js'
import { type Bookmark, canBeUnread, requireBookmark, unreadAt } from './bookmark.js'
import { type Message, NOTICE } from './messages.js'
import { messageCost } from './paging/costs.js'
import { messageEntry, WHOLE } from './paging/entries.js'
import type { Topic } from './topics.js'
import { sumOf } from './totals.js'
import { walk } from './walk.js'
import { messageRows } from './windows.js'

/** More than a page takes beside its messages, with the longest name of a topic. */
const PAGE_FRAME = 1000

/** The arguments of `topic_messages` for the page that starts at the first unread message. */
export interface UnreadPage {
  readonly topic_ids: string
  readonly max_message_id: number
  readonly limit: number
  readonly include_system?: true
}

interface Budget {
  readonly limit: number
  readonly max_chars: number
  readonly include_system: boolean
}

export const findUnread = defineCommand({
  name: 'topic_unread',
  description:
    'Find where your unread messages start in a topic. It gives the call that reads the oldest page of them.',
  group: 'topics',
  reach: 'unlisted',
  input: () => ({
    topic_id: field.id('The topic'),
    limit: field.pageRows('Messages on that page'),
    max_chars: field.maxChars().describe('Characters on that page'),
    include_system: field.flag('That page also gives notices').default(false),
  }),
  kind: 'read',
  async run({ topic_id, ...budget }, scope) {
    const bookmark = await requireBookmark(scope, topic_id)
    const unread = await unreadMessages(scope, bookmark, budget)
    const [first] = unread
    const page = first && (await pageOf(scope, bookmark, unread, budget))
    const { max_chars } = budget
    return {
      topic_id: bookmark.topic.id,
      unread_count: unreadAt(bookmark),
      read_up_to: bookmark.read.message_id,
      first_unread_id: first?.id ?? null,
      newest_message_id: sumOf(bookmark.counters).newestId,
      ...(page && { page, next: [step('Read them', 'topic_messages', { ...page, max_chars })] }),
    }
  },
  render: ({ topic_id, unread_count, first_unread_id }) =>
    `Topic ${topic_id} has ${counted(unread_count, 'unread message')}` +
    (first_unread_id ? `, from message ${first_unread_id} on.` : '.'),
})

/** For a call that names no budget. Undefined if nothing is unread. */
export async function unreadPage(
  scope: Scope,
  bookmark: Bookmark,
): Promise<UnreadPage | undefined> {
  const budget = {
    limit: RANGES.pageRows.usual,
    max_chars: intoRange(scope.maxChars ?? RANGES.maxChars.usual, RANGES.maxChars),
    include_system: false,
  }
  const unread = await unreadMessages(scope, bookmark, budget)
  return unread.length > 0 ? pageOf(scope, bookmark, unread, budget) : undefined
}

/** The first unread message, and as many as a page has from there on. */
async function unreadMessages(
  { tx }: Scope,
  bookmark: Bookmark,
  budget: Budget,
): Promise<Message[]> {
  if (unreadAt(bookmark) === 0) return []

  const { topic, counters, read } = bookmark
  const streams = counters.filter(
    ({ audience }) => hasNotices(topic, budget) || audience !== NOTICE,
  )
  const found: Message[] = []
  for await (const message of walk(tx, streams, read.message_id + 1, 'up', budget.limit)) {
    if (found.length === 0 && !canBeUnread(bookmark, message)) continue
    if (found.push(message) === budget.limit) break
  }
  return found
}

function hasNotices(topic: Topic, { include_system }: Budget): boolean {
  return include_system || topic.role === 'system'
}

/** A page is filled from its newest message back, so it ends where the first is sure to fit. */
async function pageOf(
  scope: Scope,
  { topic }: Bookmark,
  unread: readonly Message[],
  budget: Budget,
): Promise<UnreadPage> {
  // All of the page has to reach the reader, who marks it read next.
  const max_chars = charsWithin(budget.max_chars, scope.maxBytes)
  const rows = await messageRows(scope, unread, max_chars)

  let room = max_chars - PAGE_FRAME
  const fitting = rows.filter((row) => {
    room -= Math.max(row.length, messageCost(messageEntry(row, WHOLE, row.text)))
    return room >= 0
  })
  return {
    topic_ids: String(topic.id),
    max_message_id: fitting.at(-1)?.id ?? present(unread[0], 'unread message').id,
    limit: Math.max(1, fitting.length),
    ...(hasNotices(topic, budget) && { include_system: true }),
  }
}
