import { PleachError, type Reader } from '../../ports/index.js'
import { actorsById } from '../access/index.js'
import type { Scope } from '../core/index.js'
import { loadContents } from './contents.js'
import { withUrlsUnder } from './image-markers.js'
import { audiencesOf, type Message, PRIVATE } from './messages.js'
import { startOf } from './paging/entries.js'
import type { MessageRow, PageRequest, TopicError, TopicWindow } from './paging/page.js'
import { loadRecipients } from './recipients.js'
import { loadShownStretch } from './shown-text.js'
import { seeTopics, topicError } from './topics.js'
import { sumOf, type Total, totalsOf } from './totals.js'
import { messagesBackFrom } from './walk.js'

/** Rows per look-up while an `offset` is being walked to. */
const WALK = 2000

/** What a clip may look at beyond its end, to keep a grapheme whole. */
export const LOOK_AHEAD = 4

/** Loads what `planPage` needs for each topic, and no text that could not fit the budget. */
export async function loadWindows(
  scope: Scope,
  topicIds: readonly number[],
  request: PageRequest,
  maxMessageId: number | undefined,
  audiences = audiencesOf(scope.actor, request.includeSystem),
): Promise<(TopicWindow | TopicError)[]> {
  const { tx } = scope
  const { cursor, limit } = request
  const seen = await seeTopics(scope, topicIds)
  const ids = [...seen.values()].map(({ topic }) => topic.id)
  const counters = await totalsOf(tx, ids, audiences)

  const windows: (TopicWindow | TopicError)[] = []
  for (const id of topicIds) {
    const topic = seen.get(id)?.topic
    if (!topic) {
      windows.push(topicError(id))
      continue
    }
    if (cursor && cursor.topicId !== topic.id) {
      throw new PleachError(
        'invalid',
        `This cursor is of topic ${cursor.topicId}, not ${id}. Pass the next_cursor of topic ${id}.`,
      )
    }

    const streams = counters.get(topic.id) ?? []
    const sum = sumOf(streams)
    const newestId = sum.newestId && Math.min(sum.newestId, maxMessageId ?? Infinity)
    const arrival = cursor?.arrival ?? sum.arrival
    const skip = cursor ? 0 : request.offset
    const from = skip >= sum.count ? 0 : Math.min(newestId ?? 0, cursor?.messageId ?? Infinity)
    const found = await newestFirst(tx, streams, { from, arrival, skip, count: limit + 1 })

    windows.push({
      id: topic.id,
      name: topic.name,
      creativeId: topic.creative_id,
      totalCount: sum.count,
      totalChars: sum.chars,
      newestId,
      arrival,
      rows: await withTexts(scope, found, request),
    })
  }
  return windows
}

/**
 * Merges the audiences, each read from its own range of an index, so a large one slows no other.
 */
async function newestFirst(
  tx: Reader,
  streams: readonly Total[],
  wanted: { from: number; arrival: number; skip: number; count: number },
): Promise<Message[]> {
  const found: Message[] = []
  let { from, skip } = wanted
  while (from > 0 && found.length < wanted.count) {
    const limit = Math.min(WALK, skip) + wanted.count
    const sure = await messagesBackFrom(tx, streams, from, limit)
    const inSnapshot = sure.filter((message) => message.arrival <= wanted.arrival)
    found.push(...inSnapshot.slice(skip))
    skip = Math.max(0, skip - inSnapshot.length)
    from = (sure[limit - 1]?.id ?? 0) - 1
  }
  return found.slice(0, wanted.count)
}

async function withTexts(
  scope: Scope,
  found: readonly Message[],
  request: PageRequest,
): Promise<MessageRow[]> {
  const [first, ...others] = found
  if (!first) return []

  const { offset } = startOf(first, request)
  const end = offset + request.maxChars + LOOK_AHEAD
  const stretch = await loadShownStretch(scope, first, offset, end)
  if (offset > 0 && offset >= stretch.length) {
    throw new PleachError(
      'invalid',
      `content_offset is past the end of message ${first.id}, which has ${stretch.length} characters.`,
    )
  }

  // The first message's text is loaded already, so here it only uses up the budget.
  const rest = {
    ...first,
    head: stretch.text,
    length: Math.min(stretch.text.length, stretch.length - offset),
  }
  const rows = await messageRows(scope, [rest, ...others], request.maxChars)
  return rows.map((row, at) => (at === 0 ? { ...row, ...stretch } : row))
}

/** As far as the budget goes they have their whole text, and after that its head. */
export async function messageRows(
  { tx, assetsUrl }: Scope,
  found: readonly Message[],
  budget: number,
): Promise<MessageRow[]> {
  let room = budget
  const [contentOf, authors, recipientsOf] = await Promise.all([
    loadContents(
      tx,
      found.filter((message) => (room -= message.length) >= 0),
    ),
    actorsById(
      tx,
      found.map((message) => message.author_id),
    ),
    loadRecipients(tx, found),
  ])

  return found.map((message) => {
    const author = authors.get(message.author_id)
    const stored = contentOf(message)
    const text = stored.length === message.length ? withUrlsUnder(assetsUrl, stored) : stored
    return {
      id: message.id,
      version: message.version,
      author: author ? { id: author.id, name: author.name, agent: author.kind === 'agent' } : null,
      private: message.kind === PRIVATE,
      recipients: recipientsOf(message),
      createdAt: message.created_at,
      length: message.length + text.length - stored.length,
      text,
      textStart: 0,
    }
  })
}
