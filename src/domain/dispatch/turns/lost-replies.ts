import { actorsById } from '../../access/index.js'
import type { Scope } from '../../core/index.js'
import { isFor } from '../queue/turns.js'
import { visibleTurns } from './list.js'

const NAMED = 5

/** For a topic, or a Creative with all under it, that is being archived while turns run there. */
export async function lostReplyWarnings(
  scope: Scope,
  where: { readonly topic_id: number } | { readonly under: number },
): Promise<string[]> {
  const asked = { ...where, status: 'running', limit: NAMED } as const
  const running = await visibleTurns(scope, asked, { withHiddenHolds: true })
  const agents = await actorsById(
    scope.tx,
    running.map((turn) => turn.agent_id),
  )

  const warnings = running.slice(0, NAMED).map((turn) => {
    const name = isFor(scope.actor, turn) ? agents.get(turn.agent_id)?.name : undefined
    const which = name === undefined ? `Private turn ${turn.id}` : `Turn ${turn.id} of ${name}`
    return `${which} is running in topic ${turn.topic_id}. Its reply will be discarded, unless you unarchive first.`
  })
  return running.length > NAMED ? [...warnings, 'The same goes for more turns.'] : warnings
}
