import { PleachError, type Reader } from '../../ports/index.js'
import {
  type AlsoErased,
  asRows,
  chunks,
  type Erasure,
  holdsRecord,
  isAmong,
  type KeptCall,
  namesAny,
  type WriteScope,
} from '../core/index.js'
import { BranchCopies } from './branch-copies.js'
import { loadContents } from './contents.js'
import { condemnSaid, eraseFromTopics } from './erase-person.js'
import { removeMessages } from './message-writes.js'
import { address, type Message, messages } from './messages.js'
import { reads } from './reads.js'
import { topics } from './topics.js'
import { totals } from './totals.js'
import { dropUploads, uploads } from './uploads.js'

const CHUNK = 200

/** The one message that was named, or all that was said about the condemned Creatives. */
export async function condemnMessages(tx: Reader, erasure: Erasure): Promise<void> {
  const { request, creativeIds, topicIds, messageIds } = erasure
  if ('messageId' in request) {
    if (!(await messages.getOne(tx, request.messageId)))
      throw new PleachError('not_found', `There is no message ${request.messageId}.`)
    messageIds.add(request.messageId)
  }
  for (const { id } of await topics.find(tx, { index: 'creative', equal: [[...creativeIds]] }))
    topicIds.add(id)
  await condemnSaid(tx, erasure)
  if (topicIds.size + messageIds.size + erasure.idsIn(topics.schema).size === 0) return

  // In id order, an original comes before its copies.
  const branched = new BranchCopies(tx, messageIds)
  for await (const chunk of messages.scan(tx)) {
    for (const message of chunk) {
      if (topicIds.has(message.topic_id)) messageIds.add(message.id)
      else if (await branched.has(message)) condemnCopy(erasure, message)
      if (messageIds.has(message.id)) branched.addOriginal(message)
    }
  }
  const named = new Set([...topicIds, ...erasure.idsIn(topics.schema)])
  erasure.recognisers.set('topics', (call) => holdsTalk(call, named, messageIds))
}

/** For a module that posts messages in which it repeats some text of its own. */
export async function condemnCopies(
  tx: Reader,
  erasure: Erasure,
  isCopy: (message: Message) => boolean | Promise<boolean>,
): Promise<void> {
  for await (const chunk of messages.scan(tx))
    for (const message of chunk) if (await isCopy(message)) condemnCopy(erasure, message)
}

export async function* condemnedMessages(
  tx: Reader,
  { messageIds }: Erasure,
): AsyncGenerator<Message> {
  for (const ids of chunks([...messageIds], CHUNK)) yield* await messages.get(tx, ids)
}

export async function wholeContent(tx: Reader, message: Message): Promise<string> {
  return (await loadContents(tx, [message]))(message)
}

export async function purgeTopics(
  { tx }: WriteScope,
  { topicIds, messageIds, copyIds, person }: Erasure,
): Promise<AlsoErased> {
  for (const ids of chunks([...messageIds], CHUNK))
    await removeMessages(tx, await address(tx, await messages.get(tx, ids)))

  const own = { index: 'topic', equal: [[...topicIds]] } as const
  await totals.delete(tx, await totals.find(tx, own))
  await reads.delete(tx, await reads.find(tx, own))
  await dropUploads(tx, await uploads.find(tx, own))
  await topics.delete(tx, asRows(topicIds))
  return { copied_messages: copyIds.size, ...(person && (await eraseFromTopics(tx, person))) }
}

function condemnCopy({ messageIds, copyIds }: Erasure, { id }: Message): void {
  if (!messageIds.has(id)) copyIds.add(id)
  messageIds.add(id)
}

/** The keys under which an answer gives text beside the id of its topic. */
const TOPIC_TEXTS = ['topic_name', 'name', 'content', 'snippet', 'reason', 'question']

function holdsTalk(
  call: KeptCall,
  topicIds: ReadonlySet<number>,
  messageIds: ReadonlySet<number>,
): boolean {
  const isRead = (record: Record<string, unknown>) =>
    (isAmong(messageIds, record.id) && 'author' in record) ||
    (isAmong(topicIds, record.id) && record.main === false) ||
    (isAmong(topicIds, record.topic_id) && TOPIC_TEXTS.some((key) => key in record))

  // The answer to a post or an edit has only ids, and the text is in the arguments.
  const isWritten = (record: Record<string, unknown>) =>
    record.success === true &&
    'topic_id' in record &&
    (isAmong(topicIds, record.topic_id) ||
      isAmong(messageIds, 'schedule' in record ? undefined : (record.reply_id ?? record.id)))
  const hasText = (record: Record<string, unknown>) =>
    ['content', 'images', 'reply', 'error'].some((key) => key in record)

  return (
    holdsRecord(call.answer, isRead) ||
    (holdsRecord(call.answer, isWritten) && holdsRecord(call.arguments, hasText)) ||
    namesAny(call.answer, /^### \[(\d+)\] /gm, messageIds) ||
    namesAny(call.answer, /^## Topic (\d+) "/gm, topicIds) ||
    namesAny(call.answer, /has a topic named ".*": topic (\d+)\./g, topicIds)
  )
}
