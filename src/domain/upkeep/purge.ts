import type { Writer } from '../../ports/index.js'
import { requireOperator } from '../access/levels.js'
import { shares } from '../access/shares.js'
import { approvalResults, approvals, parkedCalls } from '../approvals/approvals.js'
import { defineCommand } from '../commands/command.js'
import * as field from '../commands/fields.js'
import { onceKeys } from '../commands/once.js'
import { PleachError } from '../commands/refusal.js'
import { turns } from '../dispatch/tasks.js'
import { cronJobs } from '../schedules/cron-jobs.js'
import { unique } from '../storage/collections.js'
import { isRecord } from '../text/json.js'
import { counted } from '../text/words.js'
import { removeMessages } from '../topics/message-writes.js'
import { address, messages } from '../topics/messages.js'
import { reads } from '../topics/reads.js'
import { topics } from '../topics/topics.js'
import { totals } from '../topics/totals.js'
import { trackerItems } from '../trackers/known.js'
import { blockings } from '../tree/blockers.js'
import { creatives, descriptions } from '../tree/creatives.js'
import { events, pastDescriptions } from '../tree/history.js'
import { taggings } from '../tree/tags.js'
import { trashings } from '../tree/trash.js'
import { loops, dropTriggers } from '../triggers/triggers.js'

const CHUNK = 2000

export const purgeCommand = defineCommand({
  name: 'purge',
  description:
    'Erase the trash, or one message, for good. For operators, who may also erase a message that they cannot read.',
  reach: 'person',
  destructive: true,
  input: () => ({
    trash: field.flag('Erase every deleted Creative, with its history and topics').optional(),
    message_id: field.id('Or erase this message').optional(),
  }),
  kind: 'write',
  async run({ trash = false, message_id }, { tx, actor }) {
    requireOperator(actor)
    if (trash === (message_id !== undefined))
      throw new PleachError('invalid', 'Say what to erase: either trash or message_id.')
    if (message_id === undefined) return { success: true, ...(await eraseTrash(tx)) }

    const found = await address(tx, await messages.get(tx, [message_id]))
    if (found.length === 0) throw new PleachError('not_found', `There is no message ${message_id}.`)
    await removeMessages(tx, found)
    return { success: true, creative_count: 0, message_count: 1 }
  },
  render: (erased) =>
    `Erased ${counted(erased.creative_count, 'Creative')} and ${counted(erased.message_count, 'message')}.`,
})

async function eraseTrash(tx: Writer): Promise<{ creative_count: number; message_count: number }> {
  const doomed = await trashings.find(tx, { index: 'id' })
  const ids = new Set(doomed.map(({ id }) => id))
  const own = { index: 'creative', equal: [[...ids]] } as const

  const blocked = await blockings.find(tx, { index: 'blocker', equal: [[...ids]] })
  const waiting = await creatives.get(tx, unique(blocked.map((edge) => edge.creative_id)))
  await creatives.update(
    tx,
    waiting.map(({ id, blocked_by }) => ({
      id,
      blocked_by: blocked_by.filter((other) => !ids.has(other)),
    })),
  )
  await blockings.delete(tx, [...blocked, ...(await blockings.find(tx, own))])

  const history = await events.find(tx, own)
  await pastDescriptions.delete(tx, history)
  await events.delete(tx, history)
  await taggings.delete(tx, await taggings.find(tx, own))
  await shares.delete(tx, await shares.find(tx, own))
  for (const table of [descriptions, creatives, trashings, trackerItems, dropTriggers])
    await table.delete(tx, doomed)

  await loops.delete(tx, await loops.find(tx, { index: 'trigger', equal: [[...ids]] }))
  await eraseCopies(tx, ids)
  return {
    creative_count: ids.size,
    message_count: await eraseTopics(tx, await topics.find(tx, own)),
  }
}

async function eraseTopics(tx: Writer, doomed: readonly { id: number }[]): Promise<number> {
  const own = { index: 'topic', equal: [doomed.map(({ id }) => id)] } as const
  let count = 0
  for (;;) {
    const rows = await messages.find(tx, { ...own, limit: CHUNK })
    if (rows.length === 0) break
    await removeMessages(tx, await address(tx, rows))
    count += rows.length
  }

  await totals.delete(tx, await totals.find(tx, own))
  await reads.delete(tx, await reads.find(tx, own))
  await turns.delete(tx, await turns.find(tx, own))
  await cronJobs.delete(tx, await cronJobs.find(tx, own))
  for (const table of [loops, topics]) await table.delete(tx, doomed)
  return count
}

/** Approvals, and the answers that `once` remembers, quote the Creatives that they were about. */
async function eraseCopies(tx: Writer, ids: ReadonlySet<number>): Promise<void> {
  const isDoomed = ({ id }: Record<string, unknown>) => typeof id === 'number' && ids.has(id)
  const isQuoted = (record: Record<string, unknown>) =>
    isDoomed(record) && ('description' in record || 'title' in record)

  const keys = await onceKeys.find(tx, { index: 'id' })
  await onceKeys.delete(
    tx,
    keys.filter(({ answer }) => holds(answer, isQuoted)),
  )

  const about: { id: number }[] = []
  for await (const chunk of approvals.scan(tx))
    about.push(...chunk.filter(({ preview }) => preview.creative_ids.some((id) => ids.has(id))))
  for await (const chunk of approvalResults.scan(tx))
    about.push(...chunk.filter(({ result }) => holds(result, isDoomed)).map(({ id }) => ({ id })))
  const doomed = unique(about.map(({ id }) => id)).map((id) => ({ id }))
  for (const table of [approvals, parkedCalls, approvalResults]) await table.delete(tx, doomed)
}

function holds(json: unknown, isWanted: (record: Record<string, unknown>) => boolean): boolean {
  if (Array.isArray(json)) return json.some((item) => holds(item, isWanted))
  return isRecord(json) && (isWanted(json) || holds(Object.values(json), isWanted))
}
