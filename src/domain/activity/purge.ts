import type { Reader } from '../../ports/index.js'
import { type Erasure, holdsRecord, isAmong } from '../core/index.js'
import { topics } from '../topics/index.js'

/** A script's journal may hold a page of deeds, which quote tasks, topics, messages and reviews. */
export async function recogniseDeeds(_: Reader, erasure: Erasure): Promise<void> {
  const creativeIds = erasure.quotedIds()
  const topicIds = new Set([...erasure.topicIds, ...erasure.idsIn(topics.schema)])
  const isCondemned = (record: Record<string, unknown>) =>
    ('deeds' in record && isAmong(creativeIds, record.id)) ||
    ('seq' in record &&
      (isAmong(topicIds, record.topic_id) || isAmong(erasure.messageIds, record.message_id)))
  erasure.recognisers.set('activity', ({ answer }) => holdsRecord(answer, isCondemned))
}
