import { approvals } from '../../approvals/index.js'
import { byId } from '../../core/index.js'
import { idsIn, ofTypes, quoteOf, type Teller, type Told } from '../deed.js'

const OUTCOMES = {
  approved: 'approved a request',
  rejected: 'rejected a request',
  failed: 'approved a request, which then failed',
}

export const tellApprovals: Teller = async ({ tx }, stretch) => {
  const events = ofTypes(stretch, 'approval.created', 'approval.updated')
  const rows = byId(await approvals.get(tx, idsIn(events)))

  return events.flatMap((event) =>
    event.ids.flatMap((id): Told | [] => {
      const approval = rows.get(id)
      if (!approval) return []

      const { subject_id, agent_id, status, decided_by, preview } = approval
      const about = { event, creative_id: subject_id, ...quoteOf(preview.summary) }
      if (event.type === 'approval.created')
        return { ...about, actor_id: agent_id, kind: 'said', words: 'asked for approval' }
      if (status === 'pending' || !event.fields.includes('status')) return []
      if (status === 'stale')
        return { ...about, actor_id: 0, kind: 'setback', words: 'A request went stale' }
      return { ...about, actor_id: decided_by, kind: 'decision', words: OUTCOMES[status] }
    }),
  )
}
