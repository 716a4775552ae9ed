import { OPEN_STATES, type Task, tasks } from '../dispatch/tasks.js'
import { groupBy } from '../storage/collections.js'
import type { Findings } from './findings.js'

/** In each topic with open tasks, exactly one has the slot. */
export async function checkSlots(findings: Findings): Promise<void> {
  const open = await tasks.find(findings.tx, { index: 'state', equal: [OPEN_STATES] })
  const claim = (task: Task) => OPEN_STATES.findIndex((state) => state === task.state)

  const pairs = [...groupBy(open, (task) => task.topic_id).values()].flatMap((own) =>
    own
      .sort((a, b) => claim(b) - claim(a) || a.first_message_id - b.first_message_id || a.id - b.id)
      .map(
        (task, at) =>
          [
            task,
            { state: at > 0 ? 'queued' : task.state === 'running' ? 'running' : 'ready' },
          ] as const,
      ),
  )
  await findings.columns(tasks, pairs)
}
