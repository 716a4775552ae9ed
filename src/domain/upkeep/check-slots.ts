import { OPEN_STATES, type Task, tasks } from '../dispatch/tasks.js'
import { groupBy } from '../storage/collections.js'
import type { Findings } from './findings.js'

/** In each topic with open tasks, exactly one has the slot. */
export async function checkSlots(findings: Findings): Promise<void> {
  const open = await tasks.find(findings.tx, { index: 'state', equal: [OPEN_STATES] })
  const pairs = [...groupBy(open, (task) => task.topic_id).values()].flatMap((own) =>
    own.sort(inSlotOrder).map((task, place) => [task, { state: stateAt(place, task) }] as const),
  )
  await findings.columns(tasks, pairs)
}

/** The task that has come furthest keeps the slot, and among equals the oldest. */
function inSlotOrder(a: Task, b: Task): number {
  const stage = (task: Task) => OPEN_STATES.findIndex((state) => state === task.state)
  return stage(b) - stage(a) || a.first_message_id - b.first_message_id || a.id - b.id
}

function stateAt(place: number, task: Task): Task['state'] {
  if (place > 0) return 'queued'
  return task.state === 'running' ? 'running' : 'ready'
}
