import { addColumn, addIndex, addTable, backfill, defineModule } from '../core/index.js'
import { approvalResults, approvals, parkedCalls, subjectOf } from './approvals.js'
import { pendingApprovals } from './attention.js'
import { approve, reject } from './decide.js'
import { withdrawApprovals } from './departure.js'
import { approvalChanges } from './effect/changes.js'
import { showEffect } from './effect/command.js'
import { approvalEvents } from './events.js'
import { approvalStatus, listApprovals, showApproval } from './inspect.js'
import { approvalRequired, park } from './park.js'
import { condemnApprovals, purgeApprovals } from './purge.js'

/** Agents' calls that wait for a person's decision. */
export const approvalsModule = defineModule({
  name: 'approvals',
  tables: [approvals, parkedCalls, approvalResults, approvalChanges],
  migrations: [
    {
      format: 2,
      name: 'chains',
      changes: [addColumn(approvals, 'hops', 0), addColumn(approvals, 'chain', '')],
    },
    {
      format: 2,
      name: 'effects',
      changes: [addTable(approvalChanges), addColumn(approvals, 'losses', '')],
    },
    {
      format: 2,
      name: 'subjects',
      changes: [
        addColumn(approvals, 'subject_id', 0),
        addIndex(approvals, 'subject'),
        backfill(approvals, 'subject_id', ({ preview }) => subjectOf(preview)),
      ],
    },
  ],
  events: [approvalEvents],
  commands: [approvalStatus, listApprovals, showApproval, showEffect, approve, reject],
  attention: [pendingApprovals],
  park: async (...call) => approvalRequired(await park(...call)),
  deactivate: withdrawApprovals,
  condemn: condemnApprovals,
  purge: purgeApprovals,
})
