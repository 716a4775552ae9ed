import type { Reader } from '../../../ports/index.js'
import {
  type AlsoErased,
  asRows,
  type Erasure,
  holdsRecord,
  isAmong,
  type KeptCall,
  type WriteScope,
} from '../../core/index.js'
import { condemnCopies, condemnedMessages, type Message } from '../../topics/index.js'
import { attempts } from '../attempts.js'
import { deleteDiffs } from './diffs.js'
import { eraseFromAttempts, stepsWrittenBy } from './erase-person.js'
import { logParts } from './logs.js'
import { steps } from './steps.js'

// Notices that were stored long ago have to match this too.
const QUOTING_NOTICE = /^Attempt (\d+) (?:goes to round|failed\.|was abandoned\.)/

/**
 * An attempt's notices repeat its reviews, and its `answers` repeat messages. `idsIn(attempts)` are
 * those that stay, but hold such a copy.
 */
export async function condemnRecords(tx: Reader, erasure: Erasure): Promise<void> {
  const { person } = erasure
  const copyIds = erasure.idsIn(attempts.schema)
  const written = person ? await stepsWrittenBy(tx, person) : []
  const reviewedIds = new Set(written.map((one) => one.attempt_id))
  if (reviewedIds.size > 0)
    await condemnCopies(tx, erasure, (message) => isAmong(reviewedIds, quotedAttempt(message)))

  for await (const message of condemnedMessages(tx, erasure)) {
    if (message.author_id === 0 || erasure.topicIds.has(message.topic_id)) continue
    // Questions are asked in a task's Main topic, which has the task's id. The message may have
    // been edited since it was copied, so its text decides nothing.
    const tried = await attempts.find(tx, { index: 'creative', equal: [message.topic_id] })
    for (const { id, answers, created_at } of tried)
      if (answers !== '' && created_at <= message.created_at) copyIds.add(id)
  }

  const changed = await attempts.get(tx, [...copyIds, ...reviewedIds])
  const taskIds = new Set([...erasure.quotedIds(), ...changed.map((row) => row.creative_id)])
  erasure.recognisers.set('attempts', (call) => holdsAttempt(call, taskIds))
}

export async function purgeRecords(scope: WriteScope, erasure: Erasure): Promise<AlsoErased> {
  const { tx } = scope
  const gone = await attempts.find(tx, { index: 'creative', equal: [[...erasure.creativeIds]] })
  for (const { id } of gone) {
    const own = { index: 'attempt', equal: [id] } as const
    await steps.delete(tx, await steps.find(tx, own))
    await logParts.delete(tx, await logParts.find(tx, own))
    await deleteDiffs(tx, [id])
  }
  await attempts.delete(tx, gone)

  await attempts.update(
    tx,
    asRows(erasure.idsIn(attempts.schema)).map(({ id }) => ({ id, answers: '' })),
  )
  if (erasure.person) await eraseFromAttempts(tx, erasure.person)
  return { attempts: gone.length }
}

function quotedAttempt({ author_id, head }: Message): number | undefined {
  const [, id] = (author_id === 0 && QUOTING_NOTICE.exec(head)) || []
  return id === undefined ? undefined : Number(id)
}

/** Every answer about an attempt has its task's id beside its stage. */
function holdsAttempt({ answer }: KeptCall, taskIds: ReadonlySet<number>): boolean {
  return holdsRecord(answer, (record) => 'stage' in record && isAmong(taskIds, record.creative_id))
}
