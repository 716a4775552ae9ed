import { PleachError } from '../../ports/index.js'
import { ancestorIds, isTrashed } from '../access/index.js'
import type { Actor } from '../core/index.js'
import { UNASSIGNED } from './claims.js'
import { type Creative, isLeaf } from './creatives.js'
import { isStopped } from './readiness.js'
import type { WorkingSet } from './working-set.js'

// What a change to the tree means for the attempts on it. Every change passes here, so no command
// can get round it. The module `attempts` takes a task out of its attempt before it ends one.

type Interruption =
  | 'completed'
  | 'deleted'
  | 'archived'
  | 'made a note'
  | 'given subtasks'
  | 'put on hold'
  | 'released'
  | 'given to another'

/** The agents that a call is made by: a script's run may act for several actors. */
export function agentAmong(actor: Actor, id?: number): Actor | undefined {
  return [actor, ...(actor.limitedBy ?? [])].find(
    (one) => one.kind === 'agent' && (id === undefined || one.id === id),
  )
}

/** Takes each task that can no longer be worked on out of its attempt, and says so in `happened`. */
export async function settleAttempts(set: WorkingSet): Promise<void> {
  // Under what was stopped already, readiness has loaded nothing.
  for (const row of set.all()) {
    const before = set.before(row)
    if (before && isStopped(before) && !isPutAside(before) && isPutAside(row))
      await set.loadDescendants(row)
  }

  const attempted = set.all().filter((row) => row.attempt_id !== 0 && set.before(row)?.attempt_id)
  await set.loadAncestors(attempted.filter((row) => row.stopped_above))
  for (const row of attempted) {
    const before = set.before(row) ?? row
    const what = interruptionOf(set, before, row)
    if (!what) continue

    refuseShortcut(set.scope.actor, before, what)
    const why = `The task was ${what}.`
    set.scope.happened.push({ kind: 'interrupted', id: row.attempt_id, why })
    Object.assign(row, { attempt_id: 0, attempt_stage: 'abandoned' })
    if (row.claimed && row.assignee_id === before.assignee_id) Object.assign(row, UNASSIGNED)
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

/** No agent finishes a task in an attempt. Its own agent may not put it away either, which would free its dependants. */
function refuseShortcut(actor: Actor, task: Creative, what: Interruption): void {
  const { id, assignee_id } = task
  if (what === 'given subtasks' && agentAmong(actor)) {
    throw new PleachError(
      'conflict',
      `Creative ${id} is in an attempt, so an agent cannot give it subtasks. Add them beside it, or add a note under it.`,
    )
  }

  const closes = what === 'deleted' || what === 'archived' || what === 'made a note'
  if (what === 'completed' ? agentAmong(actor) : closes && agentAmong(actor, assignee_id)) {
    throw new PleachError(
      'conflict',
      `Creative ${id} is in an attempt, and is done when its work lands. It cannot be ${what} by you. If it needs no work, change nothing and say why in your reply.`,
    )
  }
}
