import type { Reader, Writer } from '../../ports/index.js'
import {
  asRows,
  BY_PLEACH,
  type ErasedPerson,
  type Erasure,
  holdsRecord,
  isAmong,
  type KeptCall,
  reviseRows,
  type WriteScope,
} from '../core/index.js'
import { condemnCopies, type Message, messages, wholeContent } from '../topics/index.js'
import { events } from '../tree/index.js'
import { cronJobs } from './cron/cron-jobs.js'
import { dropTriggers, loops } from './drop-triggers/drop-triggers.js'
import { turns } from './queue/turns.js'
import { turnFailures } from './turns/failures.js'

// Messages that were stored long ago have to match these too.
const ROUND = /^Round \d+ of \d+: Creative (\d+), ".*", is (?:yours to do|not done yet)\.\n\n/
const TURN_NOTICE = /^(?:Task|Turn) (\d+) of /

export async function condemnDispatch(tx: Reader, erasure: Erasure): Promise<void> {
  const { request, creativeIds } = erasure
  if ('messageId' in request) await condemnReason(tx, erasure, request.messageId)
  if (creativeIds.size + erasure.rewrittenIds.size > 0)
    await condemnCopies(tx, erasure, (message) => isCondemnedRound(tx, erasure, message))
  erasure.recognisers.set('dispatch', (call) => holdsDispatch(call, erasure))
}

export async function purgeDispatch({ tx }: WriteScope, erasure: Erasure): Promise<void> {
  const { creativeIds, topicIds } = erasure
  await dropTriggers.delete(tx, asRows(creativeIds))
  await loops.delete(tx, await loops.find(tx, { index: 'trigger', equal: [[...creativeIds]] }))
  await loops.delete(tx, asRows(topicIds))

  await turns.update(
    tx,
    Array.from(erasure.idsIn(turns.schema), (id) => ({ id, reason: '' })),
  )
  const inTopics = { index: 'topic', equal: [[...topicIds]] } as const
  await turns.delete(tx, await turns.find(tx, inTopics))
  await turnFailures.delete(tx, await turnFailures.find(tx, inTopics))
  await cronJobs.delete(tx, await cronJobs.find(tx, inTopics))
  if (erasure.person) await eraseFromDispatch(tx, erasure.person)
}

/** Their own cron jobs and Drop Triggers ended when they were deactivated. */
async function eraseFromDispatch(tx: Writer, person: ErasedPerson): Promise<void> {
  await reviseRows(tx, turns, ({ reason }) => ({ reason: person.scrub(reason, BY_PLEACH) }))
  await reviseRows(tx, dropTriggers, ({ prompt }) => ({ prompt: person.scrub(prompt) }))
  await reviseRows(tx, cronJobs, ({ content, problem }) => ({
    content: person.scrub(content),
    problem: person.scrub(problem, BY_PLEACH),
  }))
}

/** The notice of a failed turn repeats the turn's reason. */
async function condemnReason(tx: Reader, erasure: Erasure, messageId: number): Promise<void> {
  const { author_id, head } = await messages.getKnown(tx, messageId)
  const [, id] = (author_id === 0 && TURN_NOTICE.exec(head)) || []
  const turn = id && (await turns.getOne(tx, Number(id)))
  if (turn && turn.reason !== '' && head.endsWith(turn.reason.trimEnd()))
    erasure.idsIn(turns.schema).add(turn.id)
}

/** A round's message has the title of what was dropped, and the prompt of where it was dropped. */
async function isCondemnedRound(
  tx: Reader,
  { creativeIds, rewrittenIds }: Erasure,
  message: Message,
): Promise<boolean> {
  const [, dropped] = ROUND.exec(message.head) ?? []
  if (dropped === undefined) return false
  if (creativeIds.has(Number(dropped)) || rewrittenIds.has(Number(dropped))) return true

  // A deleted Creative's children move up, so only their history says where they were then.
  const history = await events.find(tx, { index: 'creative', equal: [Number(dropped)] })
  const moves = history.filter(
    ({ before, created_at }) => 'parent_id' in before && created_at >= message.created_at,
  )
  for (const { before, created_at } of moves) {
    const isCondemned = isAmong(creativeIds, before.parent_id)
    if (created_at > message.created_at) return isCondemned

    // In the millisecond of a move, the message may be from either side of it.
    const trigger = isCondemned && (await dropTriggers.getOne(tx, before.parent_id ?? 0))
    if (trigger && (await wholeContent(tx, message)).includes(`\n\n${trigger.prompt}\n\n`))
      return true
  }
  return false
}

function holdsDispatch(call: KeptCall, erasure: Erasure): boolean {
  const turnIds = erasure.idsIn(turns.schema)
  const isTurn = (record: Record<string, unknown>) =>
    (isAmong(turnIds, record.id) && 'message_ids' in record && 'reason' in record) ||
    (isAmong(turnIds, record.turn) && 'message_id' in record) ||
    (isAmong(turnIds, record.task_id) && record.status === 'failed')
  const isDropTrigger = (record: Record<string, unknown>) =>
    isAmong(erasure.creativeIds, record.creative_id) && 'max_rounds' in record
  return holdsRecord(call.answer, (record) => isTurn(record) || isDropTrigger(record))
}
