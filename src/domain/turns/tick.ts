import { defineCommand, type OutsideScope } from '../commands/command.js'
import type { Scope } from '../commands/scope.js'
import { turns } from '../dispatch/tasks.js'
import { cronJobs, fireIfDue } from '../schedules/cron-jobs.js'
import { isoTime } from '../text/words.js'
import { lapseTurn } from './endings.js'

/** For each transaction, so that a backlog never holds the store for long. */
const AT_ONCE = 20

export interface Tick {
  readonly lapsed: number
  readonly fired: number
  /** When something is due next; null if nothing is. A later call may bring that forward. */
  readonly next_at: string | null
}

export const tickCommand = defineCommand({
  name: 'tick',
  description:
    'Do the timed work that is due: put back lapsed tasks, fire cron jobs and triggers, and carry on runs. Any number of processes may call it.',
  reach: 'direct',
  input: {},
  kind: 'outside',
  readOnly: false,
  run: (_, outside) => tick(outside),
  render: ({ lapsed, fired, next_at }) =>
    `Lapsed: ${lapsed}. Fired: ${fired}. Next: ${next_at ?? 'nothing is due'}.`,
})

/** With nothing due it only reads. */
export async function tick(outside: OutsideScope): Promise<Tick> {
  const done = { lapsed: 0, fired: 0 }
  const runsDueAt = (await outside.carryOnRuns()) ?? Infinity
  for (;;) {
    const { dueAt, now } = await outside.read(async (scope) => ({
      dueAt: await nextDue(scope),
      now: scope.now,
    }))
    const next = Math.min(dueAt, runsDueAt)
    if (dueAt > now) return { ...done, next_at: next === Infinity ? null : isoTime(next) }

    const [lapsed, jobs] = await outside.write(async (scope) => {
      const due = { lte: [scope.now], limit: AT_ONCE }
      const late = await turns.find(scope.tx, { index: 'lease', equal: ['running'], ...due })
      for (const turn of late) await lapseTurn(scope, turn)
      return [late.length, await cronJobs.find(scope.tx, { index: 'due', ...due })] as const
    })
    done.lapsed += lapsed
    for (const { id } of jobs) if (await fireIfDue(outside, id)) done.fired += 1
  }
}

async function nextDue({ tx }: Scope): Promise<number> {
  const turn = await turns.first(tx, { index: 'lease', equal: ['running'] })
  const job = await cronJobs.first(tx, { index: 'due' })
  return Math.min(turn?.lease_until ?? Infinity, job?.next_at ?? Infinity)
}
