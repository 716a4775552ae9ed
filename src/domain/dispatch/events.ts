import { eventKind } from '../core/index.js'
import { seeInTopics } from '../topics/index.js'
import { loadSightings } from '../tree/index.js'
import { cronJobs } from './cron/cron-jobs.js'
import { dropTriggers } from './drop-triggers/drop-triggers.js'
import { isFor, turns } from './queue/turns.js'

export const turnEvents = eventKind(turns, {
  subject: 'task',
  fields: {
    state: 'status',
    lapses: 'attempt',
    first_message_id: null,
    message_chars: null,
    audiences: null,
    hops: null,
    chain: null,
    restored: null,
    lease_ms: null,
    // Or each heartbeat would be an event.
    lease_until: null,
    offered_at: null,
    ended_at: null,
  },
  isExact: true,
  locate: (rows) => rows.map(({ id, topic_id, audiences }) => ({ id, topic_id, audiences })),
  see: (scope, all) =>
    seeInTopics(
      scope,
      all.filter((turn) => isFor(scope.actor, turn)),
    ),
})

export const cronEvents = eventKind(cronJobs, {
  subject: 'cron',
  locate: (rows) => rows.map(({ id, topic_id, created_by }) => ({ id, topic_id, created_by })),
  see: async (scope, all) => [
    ...(await seeInTopics(scope, all)),
    ...all.filter((job) => job.created_by === scope.actor.id),
  ],
})

/** A Drop Trigger has the id of its Creative. */
export const dropTriggerEvents = eventKind(dropTriggers, {
  subject: 'drop_trigger',
  fields: { agent_id: 'agent' },
  locate: (rows) => rows.map(({ id }) => ({ id })),
  async see(scope, all) {
    const ids = all.map(({ id }) => id)
    const sightingOf = await loadSightings(scope, ids)
    return ids.flatMap((id) => {
      const sighting = sightingOf(id)
      return sighting ? { id, ...sighting } : []
    })
  },
})
