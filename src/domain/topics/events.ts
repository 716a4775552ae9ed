import { byId, eventKind, type Scope, type Sighting, unique } from '../core/index.js'
import { loadSightings } from '../tree/index.js'
import { address, audiencesOf, messages } from './messages.js'
import { type Topic, topics } from './topics.js'

type Spot = Pick<Topic, 'id' | 'creative_id' | 'primary_agent_id' | 'agent_locked'>

export const topicEvents = eventKind(topics, {
  subject: 'topic',
  verb({ action, cells, before }) {
    // A Main topic comes and goes with its Creative.
    if (action !== 'updated' && (before ?? cells).role === 'main') return null
    if (action === 'deleted') return 'purged'
    const hasMoved = before && (cells.creative_id ?? before.creative_id) !== before.creative_id
    return hasMoved ? 'moved' : undefined
  },
  keptOfNew: ['role'],
  fields: { primary_agent_id: 'primary_agent' },
  placedBy: ['creative_id', 'primary_agent_id', 'agent_locked'],
  locate: (rows): Spot[] =>
    rows.map(({ id, creative_id, primary_agent_id, agent_locked }) => ({
      id,
      creative_id,
      primary_agent_id,
      agent_locked,
    })),
  see: seeSpots,
})

export const messageEvents = eventKind(messages, {
  subject: 'message',
  verb({ action, before }) {
    if (action === 'updated') return before ? 'moved' : 'edited'
    return action === 'created' ? 'posted' : undefined
  },
  fields: { head: 'content', length: 'content', version: 'content', arrival: null },
  isExact: true,
  doneBy: (cells) => cells.author_id,
  placedBy: ['topic_id'],
  locate: async (rows, tx) =>
    (await address(tx, rows)).map(({ message: { id, topic_id }, audiences }) => ({
      id,
      topic_id,
      audiences,
    })),
  see(scope, all) {
    const own = audiencesOf(scope.actor, true)
    return seeInTopics(
      scope,
      all.filter(({ audiences }) => audiences.some((audience) => own.includes(audience))),
    )
  },
})

/** Those of the things whose topic the caller may know of. */
export async function seeInTopics(
  scope: Scope,
  things: readonly { readonly id: number; readonly topic_id: number }[],
): Promise<Sighting[]> {
  const ids = unique(things.map((thing) => thing.topic_id))
  const rows = byId(await topics.get(scope.tx, ids))
  const purged = { creative_id: 0, primary_agent_id: 0, agent_locked: false }
  const seen = byId(
    await seeSpots(
      scope,
      ids.map((id) => rows.get(id) ?? { id, ...purged }),
    ),
  )
  return things.flatMap(({ id, topic_id }) => {
    const sighting = seen.get(topic_id)
    return sighting ? { ...sighting, id } : []
  })
}

async function seeSpots(scope: Scope, spots: readonly Spot[]): Promise<Sighting[]> {
  const { actor } = scope
  const sightingOf = await loadSightings(
    scope,
    spots.map((spot) => spot.creative_id),
  )
  return spots.flatMap(({ id, creative_id, primary_agent_id, agent_locked }) => {
    const isOwnSession = agent_locked && primary_agent_id === actor.id && !actor.limitedBy
    const sighting = sightingOf(creative_id)
    return sighting || isOwnSession ? { id, ...sighting } : []
  })
}
