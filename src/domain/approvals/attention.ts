import { type AttentionKind, step } from '../core/index.js'
import { ownApprovals } from './approvals.js'
import { loadPayloads } from './payload.js'

export const pendingApprovals: AttentionKind = {
  kind: 'approval',
  heading: 'Approvals',
  async find(scope, { after, limit }) {
    if (scope.actor.kind !== 'person') return []

    const rows = await ownApprovals(scope, 'pending', after, limit)
    const payloadOf = await loadPayloads(scope, rows)
    return rows.map((row) => ({
      id: row.id,
      title: `${payloadOf(row).agent} asks: ${row.preview.summary}`,
      since: row.created_at,
      next: [step('Read it, and decide', 'approval_show', { id: row.id })],
    }))
  },
}
