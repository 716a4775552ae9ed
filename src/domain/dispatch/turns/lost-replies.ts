import { actorsById } from '../../access/index.js'
import { counted, type Scope, unique } from '../../core/index.js'
import { type SeenTopic, seeTopics } from '../../topics/index.js'
import { isFor, turns } from '../queue/turns.js'
import { isHiddenHold } from './hidden-holds.js'

const NAMED = 5

/** For topics that are about to be archived or deleted, while turns may be running in them. */
export async function lostReplyWarnings(
  scope: Scope,
  isClosing: (seen: SeenTopic) => boolean,
): Promise<string[]> {
  const { tx, actor } = scope
  const running = await turns.find(tx, { index: 'state', equal: ['running'] })
  if (running.length === 0) return []

  const places = await seeTopics(scope, unique(running.map((turn) => turn.topic_id)))
  const lost = running.filter((turn) => {
    const seen = places.get(turn.topic_id)
    return seen && isClosing(seen) && (isFor(actor, turn) || isHiddenHold(actor, turn, seen))
  })
  const named = lost.slice(0, NAMED)
  const agents = await actorsById(
    tx,
    named.map((turn) => turn.agent_id),
  )

  const warnings = named.map((turn) => {
    const name = isFor(actor, turn) ? agents.get(turn.agent_id)?.name : undefined
    const which = name === undefined ? `Private turn ${turn.id}` : `Turn ${turn.id} of ${name}`
    return `${which} is running in topic ${turn.topic_id}. Its reply will be discarded, unless you undo this first.`
  })
  const more = lost.length - named.length
  return more > 0 ? [...warnings, `The same goes for ${counted(more, 'more turn')}.`] : warnings
}
