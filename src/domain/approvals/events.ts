import { byId, eventKind } from '../core/index.js'
import { creatives } from '../tree/index.js'
import { approvalResults, approvals, parkedCalls } from './approvals.js'
import { loadDeciders } from './deciders.js'
import { approvalChanges } from './effect/changes.js'

export const approvalEvents = eventKind(approvals, {
  subject: 'approval',
  doneBy: ({ decided_by, agent_id }) => agent_id ?? decided_by,
  fields: { fingerprint: null, losses: null, subject_id: null },
  records: {
    arguments: [parkedCalls, 'id'],
    result: [approvalResults, 'id'],
    effect: [approvalChanges, 'approval_id'],
  },
  locate: (rows) =>
    rows.map(({ id, agent_id, decided_by, preview: { creative_ids } }) => ({
      id,
      actor_ids: [agent_id, decided_by],
      creative_ids,
    })),
  async see({ tx, actor }, all) {
    const mayDecide = await loadDeciders(tx, all, actor)
    const own = all.filter((one) => one.actor_ids.includes(actor.id) || mayDecide(one))
    const places = byId(
      await creatives.get(tx, [...new Set(own.flatMap((one) => one.creative_ids))]),
    )
    return own.flatMap(({ id, creative_ids }) => [
      { id },
      ...creative_ids.map((creativeId) => ({ id, place: places.get(creativeId) })),
    ])
  },
})
