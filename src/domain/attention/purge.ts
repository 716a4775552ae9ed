import type { Reader } from '../../ports/index.js'
import { type Erasure, holdsRecord, isAmong, isRecord } from '../core/index.js'

/** A script's journal may hold a list, whose items quote what they are about. */
export async function recogniseItems(_: Reader, erasure: Erasure): Promise<void> {
  const creativeIds = erasure.quotedIds()
  const isCondemned = ({ key, about }: Record<string, unknown>) =>
    typeof key === 'string' &&
    isRecord(about) &&
    (isAmong(creativeIds, about.creative_id) || isAmong(erasure.topicIds, about.topic_id))
  erasure.recognisers.set('attention', ({ answer }) => holdsRecord(answer, isCondemned))
}
