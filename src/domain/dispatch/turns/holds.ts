import { type NextStep, PleachError } from '../../../ports/index.js'
import { type Scope, step } from '../../core/index.js'
import type { Topic } from '../../topics/index.js'
import { cronJobs } from '../cron/cron-jobs.js'
import { loops } from '../drop-triggers/drop-triggers.js'
import { isFor, slotHolder } from '../queue/turns.js'
import { isLiveSession } from './sessions.js'

/** Refuses to move a topic that something holds in place. */
export async function refuseIfHeld(scope: Scope, { id }: Topic): Promise<void> {
  const { tx, actor } = scope
  const held = (reason: string, text: string, ...next: NextStep[]) =>
    new PleachError('conflict', `Topic ${id} cannot move: ${text}`, {
      details: { reason },
      ...(next.length > 0 && { next }),
    })

  if (await isLiveSession(scope, id))
    throw held(
      'session',
      "it is a live agent session's topic. Close that agent's MCP client first.",
    )

  const loop = await loops.getOne(tx, id)
  if (loop)
    throw held(
      'trigger',
      'a Drop Trigger loop runs in it. Let the loop end, or cancel its turn.',
      step('End it', 'task_cancel', { topic_id: id }),
    )

  const turn = await slotHolder(tx, id)
  if (turn) {
    const name = isFor(actor, turn) ? `turn ${turn.id}` : 'a turn'
    const cancel = step('Cancel its turns', 'task_cancel', { topic_id: id })
    throw turn.restored
      ? held(
          'restoration',
          `${name} is restoring messages that a failed turn had absorbed. Let it settle, or cancel it.`,
          cancel,
        )
      : held(
          'task',
          `${name} is ${turn.state === 'running' ? 'running' : 'waiting'} in it. Finish or cancel the turn first.`,
          cancel,
        )
  }

  const job = await cronJobs.first(tx, { index: 'topic', equal: [id] })
  if (job)
    throw held(
      'cron',
      `cron job ${job.id} posts in it. Cancel the job, and create it again after the move.`,
      step('Cancel it', 'cron_cancel', { id: job.id }),
    )
}
