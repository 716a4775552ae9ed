import {
  type AttentionItem,
  type AttentionKind,
  type AttentionPage,
  type Scope,
  shorten,
  step,
  type WriteScope,
} from '../../core/index.js'
import { entities } from '../definitions/entities.js'
import { openRuns } from './open-runs.js'
import { answerSteps, NO_PROCESS } from './payload.js'
import { type Attention, runs } from './run-table.js'
import type { Run } from './runs.js'

/** Longer than a lease and any wait for a free thread that is usual. */
const STRANDED_MS = 60_000

const lostWrites: AttentionKind = {
  kind: 'lost_write',
  heading: 'Writes that may not have arrived',
  find: async (scope, page) =>
    (await runsNeeding(scope, 'lost', page)).map((run) => ({
      ...itemOf(run, 'does not know whether a write arrived.'),
      detail: [
        run.pending && `ctx.${run.pending.method} ${shorten(run.pending.args, 200)}`,
        run.wait.for === 'lost' && run.wait.why,
      ]
        .filter(Boolean)
        .join('\n'),
      next: answerSteps(run),
    })),
}

/** Whoever started a run in the debugger is the one to step it on. */
const pausedRuns: AttentionKind = {
  kind: 'paused_run',
  heading: 'Paused runs',
  find: async (scope, page) =>
    (await runsNeeding(scope, 'paused', page, { isOwn: true })).map((run) => ({
      ...itemOf(run, `is paused before step ${run.steps + 1}.`),
      next: [step('Run it to the end', 'continue', { run: String(run.id), 'to-end': true })],
    })),
}

const strandedRuns: AttentionKind = {
  kind: 'stranded_run',
  heading: 'Runs that no process carries on',
  async find(scope, page) {
    const dueBefore = scope.now - STRANDED_MS
    if (
      scope.actor.kind !== 'person' ||
      !(await runs.first(scope.tx, { index: 'due', lt: [dueBefore] }))
    )
      return []

    const overdue = await openRuns(
      scope,
      { statuses: ['running', 'paused', 'waiting'], dueBefore },
      page,
    )
    return overdue.map((run) => ({
      ...itemOf(run, 'is due, and no process has taken it up.'),
      since: run.due_at,
      next: [step(NO_PROCESS, 'continue', { run: String(run.id) })],
    }))
  },
}

const failedRuns: AttentionKind = {
  kind: 'failed_run',
  heading: 'Failed runs',
  find: async (scope, page) =>
    (await runsNeeding(scope, 'failed', page)).map((run) => ({
      ...itemOf(run, run.trigger ? `failed. The trigger ${run.trigger} started it.` : 'failed.'),
      detail: run.error,
      since: run.ended_at,
      next: [step('See why, and how to retry it', 'history', { run: String(run.id) })],
    })),
  dismiss: ({ tx }, ids) =>
    runs.update(
      tx,
      ids.map((id) => ({ id, attention: '' })),
    ),
}

export const runAttention = [lostWrites, pausedRuns, strandedRuns, failedRuns]

/**
 * A schedule does the same job each time, so only its latest failure is news. Any other trigger's
 * run had an input of its own, which no later run makes up for.
 */
export async function overtakeFailures({ tx }: WriteScope, ended: Run): Promise<void> {
  if (ended.trigger === '') return
  const trigger = await entities.first(tx, { index: 'name', equal: ['trigger', ended.trigger] })
  if (trigger?.event !== 'cron') return

  const own = await runs.find(tx, {
    index: 'starter_attention',
    equal: [ended.starter_id, 'failed'],
    lt: [ended.id],
  })
  await runs.update(
    tx,
    own.filter((run) => run.trigger === ended.trigger).map(({ id }) => ({ id, attention: '' })),
  )
}

async function runsNeeding(
  { tx, actor }: Scope,
  attention: Attention,
  { after, limit }: AttentionPage,
  { isOwn = !actor.operator } = {},
): Promise<Run[]> {
  if (actor.kind !== 'person') return []

  const range = isOwn
    ? ({ index: 'starter_attention', equal: [actor.id, attention] } as const)
    : ({ index: 'attention', equal: [attention] } as const)
  return runs.find(tx, { ...range, gt: [after], limit })
}

function itemOf({ id, script }: Run, what: string): AttentionItem {
  return { id, title: `Run ${id} of ${script} ${what}`, about: { run: id } }
}
