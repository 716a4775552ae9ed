export { approvalResults, approvals, ownApprovals, withdrawApproval } from './approvals.js'
export { approvalsModule } from './module.js'
export { park } from './park.js'
export { loadPayloads } from './payload.js'
