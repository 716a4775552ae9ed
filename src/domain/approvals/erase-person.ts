import {
  BY_PLEACH,
  canonicalJson,
  type ErasedPerson,
  parseJson,
  reviseRows,
  type WriteScope,
} from '../core/index.js'
import {
  type Approval,
  approvalResults,
  approvals,
  parkedCalls,
  withdrawApproval,
} from './approvals.js'
import { approvalChanges } from './effect/changes.js'

const WITHDRAWN = 'It named a person who has been erased.'

/** Their own calls, and those for which they gave a reason. */
export function isWrittenBy(person: ErasedPerson, approval: Approval): boolean {
  const { agent_id, decided_by, status, reason } = approval
  const gaveReason = decided_by === person.id && status === 'rejected' && reason !== ''
  return person.writings && (agent_id === person.id || gaveReason)
}

/** The record of who decided what stays. A call whose arguments change must never run. */
export async function eraseFromApprovals(scope: WriteScope, person: ErasedPerson): Promise<void> {
  const { tx } = scope
  const scrubbed = <T>(value: T): T => person.scrubJson(value, BY_PLEACH)

  for await (const chunk of parkedCalls.scan(tx)) {
    for (const call of chunk) {
      const args = parseJson(call.arguments)
      const kept = canonicalJson(scrubbed(args))
      if (kept === canonicalJson(args)) continue

      await withdrawApproval(scope, call.id, WITHDRAWN)
      await parkedCalls.update(tx, [{ id: call.id, arguments: kept }])
    }
  }
  await reviseRows(tx, approvals, ({ preview, reason }) => scrubbed({ preview, reason }))
  await reviseRows(tx, approvalResults, ({ result }) => scrubbed({ result }))
  await reviseRows(tx, approvalChanges, ({ change }) => scrubbed({ change }))
}
