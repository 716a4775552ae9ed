import { type Consequence, consequence, type Departure, type WriteScope } from '../core/index.js'
import { approvals, withdrawApproval } from './approvals.js'

/** The leaver's own calls, and those of scripts that act for the leaver, can never run. */
export async function withdrawApprovals(
  scope: WriteScope,
  { leaver }: Departure,
): Promise<Consequence[]> {
  const pending = await approvals.find(scope.tx, { index: 'status', equal: ['pending'] })
  const ids = pending
    .filter(({ agent_id, limited_by }) => [agent_id, ...limited_by].includes(leaver.id))
    .map(({ id }) => id)

  for (const id of ids) await withdrawApproval(scope, id, `${leaver.name} was deactivated.`)
  return [consequence('ended', { what: 'approvals', noun: 'pending approval', labels: ids })]
}
