import { type AttentionKind, step } from '../core/index.js'
import { type Approval, ownApprovals, PAGE } from './approvals.js'
import { loadPayloads } from './payload.js'

export const pendingApprovals: AttentionKind = {
  kind: 'approval',
  heading: 'Approvals',
  async find(scope, { after, limit }) {
    if (scope.actor.kind !== 'person') return []

    const rows: Approval[] = []
    for (let hasMore = true; hasMore && rows.length < limit;) {
      const page = await ownApprovals(scope, 'pending', rows.at(-1)?.id ?? after)
      rows.push(...page)
      hasMore = page.length > PAGE
    }

    const payloadOf = await loadPayloads(scope, rows)
    return rows.map((row) => ({
      id: row.id,
      title: `${payloadOf(row).agent} asks: ${row.preview.summary}`,
      since: row.created_at,
      next: [step('Read it, and decide', 'approval_show', { id: row.id })],
    }))
  },
}
