import { PleachError } from '../../ports/index.js'
import { sharedAt } from '../access/index.js'
import {
  defineTable,
  firstById,
  ifFewer,
  inOrder,
  integer,
  json,
  oneOf,
  type Preview,
  RANGES,
  type RowOf,
  type Scope,
  takeFirst,
  text,
  type WriteScope,
} from '../core/index.js'
import { fewTrashed, smallReach } from '../tree/index.js'
import { loadDeciders } from './deciders.js'

/** Approvals in one list. */
export const PAGE = RANGES.pageRows.usual

export const STATUSES = ['pending', 'approved', 'rejected', 'stale', 'failed'] as const
export type Status = (typeof STATUSES)[number]

export const approvals = defineTable('approvals', {
  columns: {
    agent_id: integer,
    /** For a call from a script: the other actors whose access limits it. */
    limited_by: json<readonly number[]>(),
    command: text,
    /** A hash of the command and its arguments, to find the same call again. */
    fingerprint: text,
    status: oneOf<Status>(),
    preview: json<Preview>(),
    /** See `subjectOf`. */
    subject_id: integer,
    /** A digest of what its rehearsal overwrote. Empty if release 1 parked it. */
    losses: text,
    /** Why it was rejected, went stale or failed. */
    reason: text,
    created_at: integer,
    decided_by: integer,
    decided_at: integer,
    /** The call keeps its place in the chain in which it was made. */
    hops: integer,
    chain: text,
  },
  indexes: {
    status: ['status'],
    call: ['agent_id', 'status', 'fingerprint'],
    subject: ['status', 'subject_id'],
  },
})

/** By the id of their approval. A separate table, because the arguments may be a whole document. */
export const parkedCalls = defineTable('parked_calls', { columns: { arguments: text } })
export const approvalResults = defineTable('approval_results', {
  columns: { result: json<unknown>() },
})

export type Approval = RowOf<typeof approvals>

/** The first Creative that it touches, or 0. Whoever decides needs admin on that, among others. */
export function subjectOf({ creative_ids }: Preview): number {
  return creative_ids.find((id) => id !== 0) ?? 0
}

/** An approval shows only to its agent and to those who may decide it. */
export async function requireApproval({ tx, actor }: Scope, id: number): Promise<Approval> {
  const approval = await approvals.getOne(tx, id)
  if (approval && (approval.agent_id === actor.id || approval.decided_by === actor.id))
    return approval
  if (approval && (await loadDeciders(tx, [approval.preview], actor))(approval.preview))
    return approval
  throw new PleachError(
    'not_found',
    `Approval ${id} does not exist, or is not yours to see or decide.`,
  )
}

/** One that the caller may still approve or reject. */
export async function requireUndecided({ tx, actor }: Scope, id: number): Promise<Approval> {
  const approval = await approvals.getOne(tx, id)
  if (!approval) throw new PleachError('not_found', `There is no approval ${id}.`)
  if (!(await loadDeciders(tx, [approval.preview], actor))(approval.preview)) {
    throw new PleachError(
      'forbidden',
      `Deciding approval ${id} needs a person with admin access to all that it touches.`,
    )
  }
  if (approval.status === 'pending') return approval
  throw new PleachError(
    'conflict',
    `Approval ${id} is already ${approval.status}, and is decided only once.`,
  )
}

/** Ends one that nobody needs any more, unless it is decided. */
export async function withdrawApproval(
  { tx, now }: WriteScope,
  id: number,
  reason: string,
): Promise<void> {
  if ((await approvals.getOne(tx, id))?.status === 'pending')
    await approvals.update(tx, [{ id, status: 'stale', reason, decided_at: now }])
}

/** The first `limit` of them. By default that is a page and one more. */
export function ownApprovals(
  scope: Scope,
  status: Status,
  after: number,
  limit = PAGE + 1,
): Promise<Approval[]> {
  const { tx, actor } = scope
  const onlyAsks = actor.kind === 'agent' && !actor.operator
  const askedOrInCharge = async (most: number) => {
    const subjectIds = onlyAsks ? [] : await subjectsInCharge(scope, most)
    if (!subjectIds) return undefined

    const found = await Promise.all([
      approvals.find(tx, { index: 'call', equal: [actor.id, status], limit: most }),
      approvals.find(tx, { index: 'subject', equal: [status, subjectIds], limit: most }),
    ])
    return ifFewer(firstById(found), most)
  }

  const own = inOrder<{ id: number }, Approval, Approval>({
    stretch: (last, most) =>
      approvals.find(tx, { index: 'status', equal: [status], gt: [last?.id ?? 0], limit: most }),
    compare: (a, b) => a.id - b.id,
    async keep(rows) {
      if (onlyAsks || rows.length === 0) return rows.filter((row) => row.agent_id === actor.id)

      const previews = rows.map((row) => row.preview)
      const mayDecide = await loadDeciders(tx, previews, actor)
      return rows.filter((row) => row.agent_id === actor.id || mayDecide(row.preview))
    },
    after: { id: after },
    count: limit,
    shortcuts: actor.operator ? [] : [askedOrInCharge],
    isNarrow: onlyAsks,
  })
  return takeFirst(own, limit)
}

/** The subjects of all that someone who is no operator might decide, if they are few. */
async function subjectsInCharge(scope: Scope, most: number): Promise<number[] | undefined> {
  const { tx, actor } = scope
  const reach = await smallReach(scope, most, 'admin')
  if (!reach) return undefined

  // A share also covers what was deleted under it, and no index has that by the share.
  const hasShare = (await sharedAt(tx, actor, ['admin'])).length > 0
  const trashed = hasShare ? await fewTrashed(tx, most) : []
  return trashed && [0, ...[...reach, ...trashed].map(({ id }) => id)]
}
