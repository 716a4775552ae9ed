import { actorsById, isDeactivated } from '../access/index.js'
import { UNASSIGNED } from './claims.js'
import type { WorkingSet } from './working-set.js'

/** A closed task keeps the name of one who has left. Once it opens again, it is nobody's. */
export async function releaseFormerAssignees(set: WorkingSet): Promise<void> {
  const reopened = set
    .all()
    .filter((row) => row.state !== 'closed' && set.before(row)?.state === 'closed')
  const assignees = await actorsById(
    set.tx,
    reopened.map((row) => row.assignee_id),
  )

  for (const row of reopened) {
    const assignee = assignees.get(row.assignee_id)
    if (assignee && isDeactivated(assignee)) Object.assign(row, UNASSIGNED)
  }
}
