import { type Consequence, consequence, type Departure, type WriteScope } from '../core/index.js'
import { topics } from './topics.js'

/** A pin on an agent that cannot answer would silence all others. A session topic stays its own. */
export async function releasePins(
  { tx }: WriteScope,
  { leaver }: Departure,
): Promise<Consequence[]> {
  if (leaver.kind !== 'agent') return []

  const ids: number[] = []
  for await (const chunk of topics.scan(tx)) {
    for (const { id, primary_agent_id, agent_locked } of chunk)
      if (primary_agent_id === leaver.id && !agent_locked) ids.push(id)
  }
  await topics.update(
    tx,
    ids.map((id) => ({ id, primary_agent_id: 0 })),
  )

  const labels = ids.map((id) => `topic ${id}`)
  return [consequence('ended', { what: 'pins', noun: 'pin', labels })]
}
