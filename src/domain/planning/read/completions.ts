import type { Reader } from '../../../ports/index.js'
import { actorsById } from '../../access/index.js'
import { lastAttemptOn } from '../../attempts/index.js'
import { isoTime, type Scope } from '../../core/index.js'
import { type Creative, isLeaf } from '../../tree/index.js'
import { lastCompletion } from '../edit/completion.js'

/** A done task has these, unless it was added as done. */
export interface Completed {
  /** For work that landed, the agent whose work it was. */
  readonly completed_by?: string
  readonly completed_at?: string
  /** Who reviewed the work that landed. */
  readonly approved_by?: string
}

export async function completionOf({ tx }: Scope, task: Creative): Promise<Completed> {
  const edit = isDone(task) ? await lastCompletion(tx, task) : undefined
  if (!edit) return {}

  // Work that changed nothing lands by its approval, so the edit is then the reviewer's.
  const last = task.attempt_stage === 'landed' ? await lastAttemptOn(tx, task.id) : undefined
  const landed = last?.ended_at === edit.created_at ? last : undefined
  const doerId = landed?.agent_id ?? edit.actor_id
  const approverId = landed?.approved ? landed.approved_by : 0

  const people = await actorsById(tx, [doerId, approverId])
  const approver = people.get(approverId)
  return {
    completed_by: people.get(doerId)?.name,
    completed_at: isoTime(edit.created_at),
    ...(approver && { approved_by: approver.name }),
  }
}

/** When a done task came to be so. */
export async function doneTime(tx: Reader, task: Creative): Promise<number> {
  return ((await lastCompletion(tx, task)) ?? task).created_at
}

export function completionLines({ completed_by, completed_at, approved_by }: Completed): string[] {
  if (completed_at === undefined) return []
  return [
    `Completed by ${completed_by} at ${completed_at}${approved_by ? `, approved by ${approved_by}` : ''}`,
  ]
}

function isDone(task: Creative): boolean {
  return isLeaf(task) && !task.note && task.own_progress === 1
}
