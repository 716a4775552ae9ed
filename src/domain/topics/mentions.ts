import type { Writer } from '../../ports/index.js'
import { actorsById } from '../access/index.js'
import {
  asRows,
  type AttentionItem,
  type AttentionKind,
  byId,
  defineTable,
  fillPage,
  type Findings,
  type Growth,
  integer,
  quoted,
  type RowOf,
  type Scope,
  step,
} from '../core/index.js'
import { type Message, messages, PRIVATE } from './messages.js'
import { type NewRead, noneRead, reads } from './reads.js'
import { seeTopics } from './topics.js'

/** A message that names a person, until they have read it, replied or dismissed it. */
export const mentions = defineTable('mentions', {
  columns: { person_id: integer, topic_id: integer, message_id: integer },
  indexes: {
    person: ['person_id'],
    topic: ['topic_id', 'person_id', 'message_id'],
    message: ['message_id'],
  },
})

type Mention = RowOf<typeof mentions>

export const WITH_OWN_MENTIONS: Growth = {
  with: 'target',
  in: ['mentions'],
  why: 'It clears the mentions of the caller that wait in the topic, each of them once.',
}

/** The people have to be among those who see the message. */
export async function addMentions(
  tx: Writer,
  { id, topic_id }: Message,
  personIds: readonly number[],
): Promise<void> {
  await mentions.insertLater(
    tx,
    personIds.map((person_id) => ({ person_id, topic_id, message_id: id })),
  )
  await markMentioned(tx, topic_id, personIds)
}

/** Of everyone, unless some are named. */
export async function dropMentions(
  tx: Writer,
  messageIds: readonly number[],
  personIds?: readonly number[],
): Promise<void> {
  const rows = await mentions.find(tx, { index: 'message', equal: [messageIds] })
  await mentions.delete(
    tx,
    rows.filter(({ person_id }) => personIds?.includes(person_id) ?? true),
  )
}

export async function moveMentions(
  tx: Writer,
  messageIds: readonly number[],
  topic_id: number,
): Promise<void> {
  const rows = await mentions.find(tx, { index: 'message', equal: [messageIds] })
  await mentions.update(
    tx,
    rows.map(({ id }) => ({ id, topic_id })),
  )
  await markMentioned(tx, topic_id, [...new Set(rows.map((row) => row.person_id))])
}

/** For one who has read up to a message, or without one has replied. It costs the unmentioned nothing. */
export async function settleMentions(tx: Writer, read: NewRead, upTo = Infinity): Promise<void> {
  if (!read.mentioned || read.id === undefined) return

  const own = await mentions.find(tx, { index: 'topic', equal: [read.topic_id, read.actor_id] })
  const settled = own.filter(({ message_id }) => message_id <= upTo)
  await mentions.delete(tx, settled)
  if (settled.length === own.length) await reads.update(tx, [{ id: read.id, mentioned: false }])
}

async function markMentioned(
  tx: Writer,
  topicId: number,
  personIds: readonly number[],
): Promise<void> {
  const rows = await reads.find(tx, { index: 'topic', equal: [topicId, personIds] })
  await reads.update(
    tx,
    rows.filter((read) => !read.mentioned).map(({ id }) => ({ id, mentioned: true })),
  )
  await reads.insertLater(
    tx,
    personIds
      .filter((id) => !rows.some((read) => read.actor_id === id))
      .map((id) => ({ ...noneRead(topicId, id), mentioned: true })),
  )
}

/** Without the mark on its reader's row, a mention would outlast their reading. */
export async function checkMentions(findings: Findings): Promise<void> {
  const { tx } = findings
  for await (const chunk of mentions.scan(tx)) {
    for (const { id, person_id, topic_id, message_id } of chunk) {
      const message = await messages.getOne(tx, message_id)
      const read = await reads.first(tx, { index: 'topic', equal: [topic_id, person_id] })
      if (message?.topic_id === topic_id && read)
        await findings.columns(reads, [[read, { mentioned: true }]])
      else
        await findings.stray(mentions.schema, id, 'its message or its reader is not in its topic')
    }
  }
}

export const waitingMentions: AttentionKind = {
  kind: 'mention',
  heading: 'Mentions',
  async find(scope, page) {
    const { tx, actor } = scope
    if (actor.kind !== 'person') return []

    const load = (stretch: object) =>
      mentions.find(tx, { index: 'person', equal: [actor.id], ...stretch })
    return fillPage(page, load, (rows) => itemsOf(scope, rows))
  },
  dismiss: ({ tx }, ids) => mentions.delete(tx, asRows(ids)),
}

/** Those in the topics that the caller may still read. */
async function itemsOf(scope: Scope, rows: readonly Mention[]): Promise<AttentionItem[]> {
  const seen = await seeTopics(
    scope,
    rows.map((row) => row.topic_id),
  )
  const readable = rows.filter((row) => seen.has(row.topic_id))
  const said = await messages.get(
    scope.tx,
    readable.map((row) => row.message_id),
  )
  const authors = await actorsById(
    scope.tx,
    said.map((message) => message.author_id),
  )

  const messageOf = byId(said)
  return readable.flatMap(({ id, topic_id, message_id }) => {
    const message = messageOf.get(message_id)
    const creative = seen.get(topic_id)?.creative
    if (!message || !creative) return []

    const privately = message.kind === PRIVATE ? ' privately' : ''
    const reply = { topic_id, content: '…', ...(privately && { reply_to: message_id }) }
    return {
      id,
      title: `${authors.get(message.author_id)?.name} mentioned you${privately} in ${quoted(creative.title, 80)}:`,
      detail: message.head,
      since: message.created_at,
      about: { creative_id: creative.id, topic_id, message_id },
      next: [
        step('Read the topic', 'topic_messages', { topic_ids: String(topic_id) }),
        step('Reply', 'message_post', reply),
      ],
    }
  })
}
