import { approvalResults, approvals, parkedCalls } from './approvals.js'
import { approve, reject } from './decide.js'
import { approvalStatus, listApprovals, showApproval } from './inspect.js'

export const approvalTables = [approvals, parkedCalls, approvalResults]
export const approvalCommands = [
  approvalStatus,
  listApprovals,
  showApproval,
  approve,
  reject,
] as const
