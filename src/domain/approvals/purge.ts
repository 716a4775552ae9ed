import type { Reader } from '../../ports/index.js'
import {
  type AlsoErased,
  asRows,
  type Erasure,
  holdsCondemned,
  holdsRecord,
  isAmong,
  isRecord,
  namesAny,
  parseJson,
  type WriteScope,
} from '../core/index.js'
import { condemnCopies, type Message, messages } from '../topics/index.js'
import { approvalResults, approvals, parkedCalls } from './approvals.js'
import { approvalChanges, idsIn } from './effect/changes.js'
import { eraseFromApprovals, isWrittenBy } from './erase-person.js'

// Notices that were stored long ago have to match these too.
const ASKED = /^.*? asks for approval (\d+)\. ./
const DECIDED = /^Approval (\d+): \w+\. ./

/** An approval quotes the Creatives that it was about, and its notices quote the approval. */
export async function condemnApprovals(tx: Reader, erasure: Erasure): Promise<void> {
  const { request, person } = erasure
  const creativeIds = erasure.quotedIds()
  const approvalIds = erasure.idsIn(approvals.schema)
  if ('messageId' in request) {
    const id = approvalOf(await messages.getKnown(tx, request.messageId), DECIDED)
    if (id && (await approvals.getOne(tx, id))) approvalIds.add(id)
  }

  for await (const chunk of approvals.scan(tx)) {
    for (const approval of chunk) {
      const { id, preview, reason } = approval
      if (person && isWrittenBy(person, approval)) approvalIds.add(id)
      const isAbout = preview.creative_ids.some((other) => creativeIds.has(other))
      if (isAbout || (await holdsCondemned(erasure, { answer: [preview, reason] })))
        approvalIds.add(id)
    }
  }
  for await (const chunk of approvalChanges.scan(tx)) {
    for (const { approval_id, change } of chunk)
      if (idsIn(change).some((id) => creativeIds.has(id))) approvalIds.add(approval_id)
  }
  for await (const chunk of approvalResults.scan(tx)) {
    for (const { id, result } of chunk) {
      const args = parseJson((await parkedCalls.getOne(tx, id))?.arguments ?? '')
      const isAbout = holdsRecord(result, (record) => isAmong(creativeIds, record.id))
      if (isAbout || (await holdsCondemned(erasure, { arguments: args, answer: result })))
        approvalIds.add(id)
    }
  }
  if (approvalIds.size === 0) return

  await condemnCopies(tx, erasure, (message) =>
    [ASKED, DECIDED].some((notice) => isAmong(approvalIds, approvalOf(message, notice))),
  )
  erasure.recognisers.set(
    'approvals',
    ({ answer }) =>
      holdsRecord(answer, (record) => isAmong(approvalIds, record.id) && 'summary' in record) ||
      namesAny(answer, /^approval:(\d+)$/g, approvalIds) ||
      isAmong(approvalIds, refusedApproval(answer)),
  )
}

export async function purgeApprovals(scope: WriteScope, erasure: Erasure): Promise<AlsoErased> {
  const { tx } = scope
  const ids = erasure.idsIn(approvals.schema)
  for (const table of [approvals, parkedCalls, approvalResults]) await table.delete(tx, asRows(ids))
  await approvalChanges.delete(
    tx,
    await approvalChanges.find(tx, { index: 'approval', equal: [[...ids]] }),
  )
  if (erasure.person) await eraseFromApprovals(scope, erasure.person)
  return { approvals: ids.size }
}

/** Of the outcome of a run's step: the approval that it asked for in vain. */
export function refusedApproval(outcome: unknown): number | undefined {
  const message = isRecord(outcome) && outcome.name === 'PleachError' ? outcome.message : ''
  const [, id] = /^Approval (\d+) is /.exec(String(message)) ?? []
  return id === undefined ? undefined : Number(id)
}

function approvalOf({ author_id, head }: Message, notice: RegExp): number | undefined {
  const [, id] = (author_id === 0 && notice.exec(head)) || []
  return id === undefined ? undefined : Number(id)
}
