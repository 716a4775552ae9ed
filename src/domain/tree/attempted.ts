import { ancestorIds, isTrashed } from '../access/index.js'
import type { Findings } from '../core/index.js'
import {
  agentAmong,
  guardEndedAttempts,
  type Interruption,
  refuseFreeingDependants,
  refuseOwnMove,
  refuseShortcut,
} from './attempt-guards.js'
import { UNASSIGNED } from './claims.js'
import { type Creative, creatives, isLeaf } from './creatives.js'
import { isStopped } from './readiness.js'
import type { WorkingSet } from './working-set.js'

// What a change to the tree means for the attempts on it. Every change passes here, so no command
// can get round it. The module `attempts` takes a task out of its attempt before it ends one.

/** Takes each task that can no longer be worked on out of its attempt, and says so in `happened`. */
export async function settleAttempts(set: WorkingSet): Promise<void> {
  // Under what was stopped already, readiness has loaded nothing.
  for (const row of set.all()) {
    const before = set.before(row)
    if (before && isStopped(before) && !isPutAside(before) && isPutAside(row))
      await set.loadDescendants(row)
  }

  if (agentAmong(set.scope.actor)) {
    guardEndedAttempts(set)
    await refuseFreeingDependants(set)
  }

  const attempted = set.all().filter((row) => row.attempt_id !== 0 && set.before(row)?.attempt_id)
  await set.loadAncestors(attempted.filter((row) => row.stopped_above))
  for (const row of attempted) {
    const before = set.before(row) ?? row
    const what = interruptionOf(set, before, row)
    if (row.path !== before.path && !what) refuseOwnMove(set, before)
    if (!what) continue

    refuseShortcut(set.scope.actor, before, what)
    const why = `The task was ${what}.`
    set.scope.happened.push({ kind: 'interrupted', id: row.attempt_id, why })
    Object.assign(row, { attempt_id: 0, attempt_stage: 'abandoned' })
    if (row.claimed && row.assignee_id === before.assignee_id) Object.assign(row, UNASSIGNED)
  }
}

/** For `doctor`. `marks` has those of each task that had an attempt. */
export async function checkAttemptMarks(
  findings: Findings,
  marks: ReadonlyMap<number, Pick<Creative, 'attempt_id' | 'attempt_stage'>>,
): Promise<void> {
  for await (const rows of creatives.scan(findings.tx)) {
    await findings.columns(
      creatives,
      rows.map((row) => [row, marks.get(row.id) ?? { attempt_id: 0, attempt_stage: '' }]),
    )
  }
}

function isPutAside({ hold, archived }: Creative): boolean {
  return hold !== '' || archived
}

function interruptionOf(
  set: WorkingSet,
  before: Creative,
  row: Creative,
): Interruption | undefined {
  if (isTrashed(row)) return 'deleted'
  const chain = [row, ...(row.stopped_above ? ancestorIds(row).map((id) => set.get(id)) : [])]
  if (chain.some(({ archived }) => archived)) return 'archived'
  if (row.note) return 'made a note'
  if (!isLeaf(row)) return 'given subtasks'
  if (row.progress === 1) return 'completed'
  if (row.assignee_id !== before.assignee_id)
    return row.assignee_id === 0 ? 'released' : 'given to another'
  return chain.some(({ hold }) => hold !== '') ? 'put on hold' : undefined
}
