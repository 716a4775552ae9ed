import { PleachError } from '../../ports/index.js'
import { chainOf } from '../access/index.js'
import type { Actor } from '../core/index.js'
import { isFinished } from './blockers.js'
import { openTasksOf } from './claims.js'
import { type Creative, isLeaf } from './creatives.js'
import type { WorkingSet } from './working-set.js'

// Done means landed. These close the other ways in which an agent could finish its task, or let
// what waits for it begin.

export type Interruption =
  | 'completed'
  | 'deleted'
  | 'archived'
  | 'made a note'
  | 'given subtasks'
  | 'put on hold'
  | 'released'
  | 'given to another'

/** An agent that the call is made by, or that very one. A script's run acts for several actors. */
export function agentAmong(actor: Actor, id?: number): Actor | undefined {
  return [actor, ...(actor.limitedBy ?? [])].find(
    (one) => one.kind === 'agent' && (id === undefined || one.id === id),
  )
}

/**
 * No agent finishes a task in an attempt. Its own agent may not put it away either, which would free
 * its dependants, nor release it, since its worker would begin it again without end.
 */
export function refuseShortcut(actor: Actor, task: Creative, what: Interruption): void {
  const { id, assignee_id } = task
  if (what === 'given subtasks' && agentAmong(actor)) {
    throw new PleachError(
      'conflict',
      `Creative ${id} is in an attempt, so an agent cannot give it subtasks. Add them beside it, or add a note under it.`,
    )
  }

  const closes = what === 'deleted' || what === 'archived' || what === 'made a note'
  const isBarred = closes || what === 'released'
  if (what === 'completed' ? agentAmong(actor) : isBarred && agentAmong(actor, assignee_id)) {
    throw new PleachError(
      'conflict',
      `Creative ${id} is in an attempt, and is done when its work lands. It cannot be ${what} by you. If it needs no work or cannot be done, change nothing and say why in your reply.`,
    )
  }
}

/** A group that it leaves, at any height, could be done without it. */
export function refuseOwnMove({ scope }: WorkingSet, { id, assignee_id }: Creative): void {
  if (!agentAmong(scope.actor, assignee_id)) return
  throw new PleachError(
    'conflict',
    `Creative ${id} is in your attempt, so you cannot move it, or move or delete a group above it, until its work has landed.`,
  )
}

export async function refuseFreeingDependants(set: WorkingSet): Promise<void> {
  // A note blocks nothing, whatever is under it. What waited for a new one is in the set.
  const newNotes = new Set(
    set
      .all()
      .flatMap((row) =>
        row.note && set.before(row)?.note === false && !isLeaf(row) ? row.id : [],
      ),
  )
  const dropped = set.all().flatMap((row) => {
    const before = set.before(row)?.blocked_by ?? row.blocked_by
    if (before === row.blocked_by && newNotes.size === 0) return []
    return before.filter((id) => newNotes.has(id) || !row.blocked_by.includes(id))
  })
  const agent = agentAmong(set.scope.actor)
  if (!agent || dropped.length === 0) return

  const own = (await openTasksOf(set.scope, agent.id)).find(
    (task) => task.attempt_id !== 0 && chainOf(task).some((id) => dropped.includes(id)),
  )
  if (!own) return
  throw new PleachError(
    'conflict',
    `Creative ${own.id} is in your attempt, so what it or a group above it blocks waits until its work has landed. Leave that as it is, or ask a person to change it.`,
  )
}

/** For a change by an agent. Only the module `attempts` knows whose an abandoned attempt was. */
export function guardEndedAttempts(set: WorkingSet): void {
  const { actor, happened } = set.scope
  for (const row of set.all()) {
    const before = set.before(row)
    if (!before || isFinished(before) || !isFinished(row)) continue

    if (before.attempt_stage === 'abandoned') {
      const by = [actor, ...(actor.limitedBy ?? [])].map(({ id }) => id)
      happened.push({ kind: 'closed_unlanded', id: row.id, by })
    }
    if (before.attempt_stage === 'failed' && before.hold !== '' && row.own_progress === 1) {
      throw new PleachError(
        'conflict',
        `The attempt on Creative ${row.id} failed, and its work has not landed. It is on hold until a person decides.`,
      )
    }
  }
}
