import { eventKind } from '../core/index.js'
import { loadSightings } from '../tree/index.js'
import { attempts } from './attempts.js'
import { diffFiles } from './records/diffs.js'
import { steps } from './records/steps.js'

export const attemptEvents = eventKind(attempts, {
  subject: 'attempt',
  fields: {
    needs_person: 'review',
    feedback_kind: 'feedback',
    spendings: 'cost',
    micros: 'cost',
    unpriced: 'cost',
    has_news: null,
    unsettled: null,
    turn_id: null,
    tokens: null,
    reports: null,
    lease_ms: null,
    // Or each heartbeat would be an event.
    lease_until: null,
    updated_at: null,
  },
  isExact: true,
  records: { steps: [steps, 'attempt_id'], diff: [diffFiles, 'attempt_id'] },
  locate: (rows) => rows.map(({ id, creative_id }) => ({ id, creative_id })),
  async see(scope, all) {
    const sightingOf = await loadSightings(
      scope,
      all.map(({ creative_id }) => creative_id),
    )
    return all.flatMap(({ id, creative_id }) => {
      const sighting = sightingOf(creative_id)
      return sighting ? { id, ...sighting } : []
    })
  },
})
