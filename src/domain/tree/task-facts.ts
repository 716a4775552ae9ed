import { actorsById } from '../access/index.js'
import { quoted, type Scope } from '../core/index.js'
import { isFinished } from './blockers.js'
import { loadHolders } from './claims.js'
import { type AttemptStage, type Creative, USUAL_PRIORITY } from './creatives.js'
import { seeIds } from './seen.js'

/** Who has a Creative and what it waits for, as far as the caller may know. */
export interface TaskFacts {
  readonly priority: number
  /** A name. */
  readonly assignee?: string
  /** The stage of the open attempt on it. */
  readonly attempt?: AttemptStage
  readonly hold?: string
  /** How many of its questions a person has yet to answer. */
  readonly open_questions?: number
  readonly blocked_by?: readonly number[]
  /** Those of `blocked_by` that are not finished. */
  readonly open_blockers?: readonly number[]
}

export async function loadTaskFacts(
  scope: Scope,
  rows: readonly Creative[],
): Promise<(creative: Creative) => TaskFacts> {
  const holderOf = await loadHolders(scope, rows)
  const [holders, blockers] = await Promise.all([
    actorsById(scope.tx, rows.map(holderOf)),
    seeIds(
      scope,
      rows.flatMap((row) => row.blocked_by),
    ),
  ])

  return (creative) => {
    const { attempt_id, attempt_stage } = creative
    const assignee = holders.get(holderOf(creative))?.name
    const seen = creative.blocked_by.flatMap((id) => blockers.get(id)?.content ?? [])
    const open = seen.filter((blocker) => !isFinished(blocker))
    return {
      priority: creative.priority,
      ...(assignee !== undefined && { assignee }),
      ...(attempt_id !== 0 && attempt_stage !== '' && { attempt: attempt_stage }),
      ...(creative.hold !== '' && { hold: creative.hold }),
      ...(creative.open_questions > 0 && { open_questions: creative.open_questions }),
      ...(seen.length > 0 && { blocked_by: seen.map(({ id }) => id) }),
      ...(open.length > 0 && { open_blockers: open.map(({ id }) => id) }),
    }
  }
}

/** The facts that are worth a reader's attention, each in a few characters. */
export function taskMarks(facts: TaskFacts): string[] {
  const { priority, assignee, attempt, hold, open_questions, open_blockers } = facts
  return [
    priority !== USUAL_PRIORITY && `P${priority}`,
    assignee !== undefined && `@${assignee}`,
    attempt !== undefined && `attempt: ${attempt.replace('_', ' ')}`,
    hold !== undefined && `on hold: ${quoted(hold)}`,
    open_questions !== undefined && 'waits for an answer',
    open_blockers !== undefined && `blocked by ${open_blockers.join(',')}`,
  ].filter((mark) => mark !== false)
}
