import type { Scope } from '../core/index.js'
import { messages, parties, PUBLIC } from './messages.js'
import { topics } from './topics.js'

/**
 * Who takes part in the topics of Creatives that the caller may read: the pinned agents, and the
 * authors of up to `most` public messages and as many private ones to the caller.
 */
export async function participantIds(
  { tx, actor }: Scope,
  creativeIds: readonly number[],
  most: number,
): Promise<number[]> {
  const rows = await topics.find(tx, { index: 'creative', equal: [creativeIds] })
  const ids = rows.map(({ id }) => id)
  const newest = { index: 'topic', descending: true, limit: most } as const

  const said = await messages.find(tx, { ...newest, equal: [ids, PUBLIC] })
  const addressed = await parties.find(tx, { ...newest, equal: [ids, actor.id] })
  const confided = await messages.get(
    tx,
    addressed.map((party) => party.message_id),
  )
  return [
    ...rows.map((topic) => topic.primary_agent_id),
    ...[...said, ...confided].map((message) => message.author_id),
  ]
}
