import { OPEN_STATES, type Turn, turns } from '../dispatch/tasks.js'
import { groupBy } from '../storage/collections.js'
import type { Findings } from './findings.js'

/** In each topic with open tasks, exactly one has the slot. */
export async function checkSlots(findings: Findings): Promise<void> {
  const open = await turns.find(findings.tx, { index: 'state', equal: [OPEN_STATES] })
  const pairs = [...groupBy(open, (turn) => turn.topic_id).values()].flatMap((own) =>
    own.sort(inSlotOrder).map((turn, place) => [turn, { state: stateAt(place, turn) }] as const),
  )
  await findings.columns(turns, pairs)
}

/** The task that has come furthest keeps the slot, and among equals the oldest. */
function inSlotOrder(a: Turn, b: Turn): number {
  const stage = (turn: Turn) => OPEN_STATES.findIndex((state) => state === turn.state)
  return stage(b) - stage(a) || a.first_message_id - b.first_message_id || a.id - b.id
}

function stateAt(place: number, turn: Turn): Turn['state'] {
  if (place > 0) return 'queued'
  return turn.state === 'running' ? 'running' : 'ready'
}
