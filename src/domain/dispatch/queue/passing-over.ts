import { type Scope, unique, type WriteScope } from '../../core/index.js'
import { giveSlot } from './queue.js'
import { isOverdue, type Turn, turns } from './turns.js'

// A turn that nobody takes loses the slot, and keeps its place in the queue. That happens when an
// agent behind it asks for work, so a topic in which every agent has stopped costs nothing.

interface Standstill {
  /** Other agents' overdue turns, behind which the caller waits. */
  readonly holders: readonly Turn[]
  /** The caller's own turns that were passed over. */
  readonly missed: readonly Turn[]
}

/** What `getMoving` would change, if anything. */
export async function findStandstill({ tx, actor, now }: Scope): Promise<Standstill | undefined> {
  const own = await turns.find(tx, { index: 'agent', equal: [actor.id, 'queued'] })
  if (own.length === 0) return undefined

  const topicIds = unique(own.map((turn) => turn.topic_id))
  const ready = await turns.find(tx, { index: 'topic', equal: [topicIds, 'ready'] })
  const holders = ready.filter((turn) => turn.agent_id !== actor.id && isOverdue(turn, now))
  const missed = own.filter((turn) => isOverdue(turn, now))
  return holders.length + missed.length > 0 ? { holders, missed } : undefined
}

/** For an agent that asks for a turn. */
export async function getMoving(scope: WriteScope): Promise<void> {
  const { holders = [], missed = [] } = (await findStandstill(scope)) ?? {}

  // It is back, so the others wait for it again.
  await turns.update(
    scope.tx,
    missed.map(({ id }) => ({ id, offered_at: 0 })),
  )
  for (const holder of holders) await passOver(scope, holder)
}

/** The slot goes to the first agent in the queue that has not let it go by, who may not be the caller. */
async function passOver(scope: WriteScope, holder: Turn): Promise<void> {
  const { tx, now } = scope
  const queued = await turns.find(tx, { index: 'topic', equal: [holder.topic_id, 'queued'] })
  const overdue = [holder, ...queued].filter((turn) => isOverdue(turn, now))
  const absent = new Set(overdue.map((turn) => turn.agent_id))
  const next = queued.find((turn) => !absent.has(turn.agent_id))
  if (!next) return

  await turns.update(tx, [{ id: holder.id, state: 'queued' }])
  await giveSlot(scope, next)
}
