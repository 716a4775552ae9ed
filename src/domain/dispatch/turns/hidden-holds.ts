import { allows } from '../../access/index.js'
import type { Actor } from '../../core/index.js'
import type { SeenTopic } from '../../topics/index.js'
import { isFor, type Turn } from '../queue/turns.js'

/**
 * Whether the turn is private to others, and holds a topic of which the actor is an admin. They
 * may then know that it is there, and cancel it, but not learn whose it is or what it answers.
 */
export function isHiddenHold(actor: Actor, turn: Turn, { level }: SeenTopic): boolean {
  const hasSlot = turn.state === 'ready' || turn.state === 'running'
  return hasSlot && !isFor(actor, turn) && allows(level, 'admin')
}
