import { PleachError, type Reader } from '../../ports/index.js'
import { asRows, chunks, type Erasure, type WriteScope } from '../core/index.js'
import { removeMessages } from './message-writes.js'
import { address, messages } from './messages.js'
import { reads } from './reads.js'
import { topics } from './topics.js'
import { totals } from './totals.js'

const CHUNK = 2000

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
  for (const { id } of await messages.find(tx, { index: 'topic', equal: [[...topicIds]] }))
    messageIds.add(id)
}

export async function purgeTopics(
  { tx }: WriteScope,
  { topicIds, messageIds }: Erasure,
): Promise<void> {
  for (const ids of chunks([...messageIds], CHUNK))
    await removeMessages(tx, await address(tx, await messages.get(tx, ids)))

  const own = { index: 'topic', equal: [[...topicIds]] } as const
  await totals.delete(tx, await totals.find(tx, own))
  await reads.delete(tx, await reads.find(tx, own))
  await topics.delete(tx, asRows(topicIds))
}
