import type { Reader, Writer } from '../../ports/index.js'
import {
  type AlsoErased,
  BY_PLEACH,
  chunks,
  type ErasedPerson,
  type Erasure,
} from '../core/index.js'
import { loadContents } from './contents.js'
import { rewriteMessage } from './message-writes.js'
import { address, type Message, messages, PROMPT } from './messages.js'
import { freeName, type Topic, topics } from './topics.js'
import { dropUploads, uploads } from './uploads.js'

/** Messages whose whole content is in memory at once. */
const CHUNK = 50

/** Their messages, which a branch's copies are too, and the names that they gave to topics. */
export async function condemnSaid(tx: Reader, erasure: Erasure): Promise<void> {
  const { person } = erasure
  if (!person?.writings) return

  for await (const chunk of messages.scan(tx))
    for (const { id, author_id } of chunk) if (author_id === person.id) erasure.messageIds.add(id)
  for await (const chunk of topics.scan(tx))
    for (const { id, named_by } of chunk)
      if (named_by === person.id) erasure.idsIn(topics.schema).add(id)
}

/** For what is left once the condemned messages are gone. */
export async function eraseFromTopics(tx: Writer, person: ErasedPerson): Promise<AlsoErased> {
  await dropUploads(tx, await uploads.find(tx, { index: 'actor', equal: [person.id] }))

  let rewritten_messages = 0
  for await (const chunk of messages.scan(tx))
    for (const rows of chunks(chunk, CHUNK))
      rewritten_messages += await scrubMessages(tx, rows, person)

  let renamed_topics = 0
  for await (const chunk of topics.scan(tx))
    for (const topic of chunk) if (await rename(tx, topic, person)) renamed_topics += 1
  return { rewritten_messages, renamed_topics }
}

async function scrubMessages(
  tx: Writer,
  rows: readonly Message[],
  person: ErasedPerson,
): Promise<number> {
  const contentOf = await loadContents(tx, rows)
  let count = 0
  for (const message of rows) {
    const author = message.kind === PROMPT ? BY_PLEACH : message.author_id
    const content = person.scrub(contentOf(message), author)
    if (content === contentOf(message)) continue

    for (const addressed of await address(tx, [message]))
      await rewriteMessage(tx, addressed, content)
    count += 1
  }
  return count
}

async function rename(tx: Writer, topic: Topic, person: ErasedPerson): Promise<boolean> {
  const { id, creative_id, role, named_by } = topic
  if (role !== 'ordinary') return false

  const isTheirs = person.writings && named_by === person.id
  const base = isTheirs ? `Topic ${id}` : person.scrub(topic.name, named_by || undefined)
  if (base === topic.name) return false

  const name = await freeName(tx, creative_id, 1, (number) =>
    number === 1 ? base : `${base} (${number})`,
  )
  await topics.update(tx, [{ id, name, named_by: isTheirs ? 0 : named_by }])
  return true
}
