import type { Writer } from '../../ports/index.js'
import { present } from '../core/index.js'
import { dropContents, headOf, storeContents } from './contents.js'
import { attachments, detachImages, type Image } from './images.js'
import { dropMentions, moveMentions, settleMentions } from './mentions.js'
import { type Addressed, type Message, messages, parties, PRIVATE } from './messages.js'
import { adjustReads, countAsOwn, reads } from './reads.js'
import { Ledger, totals } from './totals.js'

// Every change to a message goes through here, which keeps all that follows from it in step.

export interface NewMessage {
  readonly topic_id: number
  readonly author_id: number
  readonly content: string
  readonly created_at: number
  /** One kind, or the ids of all the parties to a private message. */
  readonly audiences: readonly number[]
  /** Their markers are in `content` already. */
  readonly images?: readonly Image[]
}

/** What `addMessages` will read. */
export function prefetchCounters(tx: Writer, topicId: number, authorId: number): void {
  totals.prefetch(tx, { index: 'topic', equal: [topicId] })
  reads.prefetch(tx, { index: 'topic', equal: [topicId, authorId] })
}

/** `isReply` is for what a person has just written in one topic, which settles their mentions there. */
export async function addMessages(
  tx: Writer,
  drafts: readonly NewMessage[],
  { isReply = false } = {},
): Promise<Message[]> {
  const ledger = await Ledger.open(
    tx,
    drafts.map((draft) => draft.topic_id),
  )
  const rows = drafts.map(
    ({ topic_id, author_id, content, created_at, audiences: [audience = 0] }) => ({
      topic_id,
      kind: audience > 0 ? PRIVATE : audience,
      arrival: ledger.nextArrival(topic_id),
      author_id,
      ...headOf(content),
      version: 1,
      created_at,
    }),
  )
  const ids = await messages.insert(tx, rows)

  const added = drafts.map(({ audiences, content, images = [] }, at) => ({
    message: { id: present(ids[at], 'message id'), ...present(rows[at], 'new message') },
    audiences,
    content,
    images,
  }))
  await storeContents(
    tx,
    added.map(({ message, content }) => ({ id: message.id, text: content })),
  )
  await parties.insert(tx, added.flatMap(partiesOf))
  await attachments.insert(
    tx,
    added.flatMap(({ message, images }) =>
      images.map(({ id }) => ({ message_id: message.id, image_id: id })),
    ),
  )
  const own = await countAsOwn(tx, added)
  if (isReply) for (const read of own) await settleMentions(tx, read)
  for (const addressed of added) ledger.add(addressed)
  await ledger.save()
  return added.map(({ message }) => message)
}

export async function rewriteMessage(
  tx: Writer,
  addressed: Addressed,
  content: string,
): Promise<void> {
  const { message } = addressed
  await messages.update(tx, [{ id: message.id, ...headOf(content), version: message.version + 1 }])
  await dropContents(tx, [message])
  await storeContents(tx, [{ id: message.id, text: content }])

  const ledger = await Ledger.open(tx, [message.topic_id])
  ledger.resize(addressed, content.length)
  await ledger.save()
}

export async function removeMessages(tx: Writer, removed: readonly Addressed[]): Promise<void> {
  const rows = removed.map(({ message }) => message)
  await messages.delete(tx, rows)
  await dropContents(tx, rows)
  await dropParties(tx, rows)
  await dropMentions(
    tx,
    rows.map(({ id }) => id),
  )
  await detachImages(
    tx,
    rows.map(({ id }) => id),
  )
  await adjustReads(tx, [], removed)

  const ledger = await Ledger.open(
    tx,
    rows.map((message) => message.topic_id),
  )
  for (const addressed of removed) ledger.remove(addressed)
  await ledger.save()
}

/** They keep their ids, and get new arrival numbers. */
export async function moveMessages(
  tx: Writer,
  moved: readonly Addressed[],
  topicId: number,
): Promise<void> {
  const rows = moved.map(({ message }) => message)
  const ledger = await Ledger.open(tx, [topicId, ...rows.map((message) => message.topic_id)])
  const arrived = moved.map(({ message, audiences }) => ({
    message: { ...message, topic_id: topicId, arrival: ledger.nextArrival(topicId) },
    audiences,
  }))

  await messages.update(
    tx,
    arrived.map(({ message: { id, topic_id, arrival } }) => ({ id, topic_id, arrival })),
  )
  await dropParties(tx, rows)
  await parties.insert(tx, arrived.flatMap(partiesOf))
  await adjustReads(tx, arrived, moved)
  await moveMentions(
    tx,
    rows.map(({ id }) => id),
    topicId,
  )
  for (const addressed of moved) ledger.remove(addressed)
  for (const addressed of arrived) ledger.add(addressed)
  await ledger.save()
}

function partiesOf({
  message,
  audiences,
}: Addressed): { topic_id: number; actor_id: number; message_id: number }[] {
  if (message.kind !== PRIVATE) return []
  return audiences.map((actor_id) => ({
    topic_id: message.topic_id,
    actor_id,
    message_id: message.id,
  }))
}

async function dropParties(tx: Writer, rows: readonly Message[]): Promise<void> {
  const ids = rows.filter((message) => message.kind === PRIVATE).map((message) => message.id)
  await parties.delete(tx, await parties.find(tx, { index: 'message', equal: [ids] }))
}
