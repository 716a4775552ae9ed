import type { OutsideScope, Scope, TickShare } from '../core/index.js'
import { cronJobs, fireIfDue } from './cron/cron-jobs.js'
import { loops, resumeLoop } from './drop-triggers/drop-triggers.js'
import { turns } from './queue/turns.js'
import { lapseTurn } from './turns/endings.js'

/** For each transaction, so that a backlog never holds the store for long. */
const AT_ONCE = 20

/** Puts back the turns whose lease has run out, and takes up the loops and cron jobs that are due. */
export async function tickDispatch(outside: OutsideScope): Promise<TickShare> {
  const done = { lapsed: 0, fired: 0 }
  for (;;) {
    const { dueAt, now } = await outside.read(async (scope) => ({
      dueAt: await nextDue(scope),
      now: scope.now,
    }))
    if (dueAt > now) return { ...done, nextAt: dueAt === Infinity ? undefined : dueAt }

    const [lapsed, jobs] = await outside.write(async (scope) => {
      const due = { lte: [scope.now], limit: AT_ONCE }
      const late = await turns.find(scope.tx, { index: 'lease', equal: ['running'], ...due })
      for (const turn of late) await lapseTurn(scope, turn)
      for (const loop of await loops.find(scope.tx, { index: 'resume', gt: [0], ...due }))
        await resumeLoop(scope, loop)
      return [late.length, await cronJobs.find(scope.tx, { index: 'due', ...due })] as const
    })
    done.lapsed += lapsed
    for (const { id } of jobs) if (await fireIfDue(outside, id)) done.fired += 1
  }
}

export async function nextDue({ tx }: Scope): Promise<number> {
  const [turn, job, loop] = await Promise.all([
    turns.first(tx, { index: 'lease', equal: ['running'] }),
    cronJobs.first(tx, { index: 'due' }),
    loops.first(tx, { index: 'resume', gt: [0] }),
  ])
  return Math.min(
    turn?.lease_until ?? Infinity,
    loop?.resume_at ?? Infinity,
    job?.next_at ?? Infinity,
  )
}
