import { chainOf } from '../../access/index.js'
import { saveTree } from '../../tree/index.js'
import type { TreeEdit } from '../merge/index.js'
import { type Draft, type Ground, isPlacing } from './draft.js'
import { refusalOf } from './rehearsal.js'

/**
 * A tick in a file does not end an attempt unasked: the box may have been ticked on the attempt's
 * own branch, or by the very commit that is landing.
 */
export function ticksInAttempts(ground: Ground, edits: readonly TreeEdit[]): Map<TreeEdit, string> {
  const early = edits.filter(
    (edit) => edit.kind === 'set' && edit.values.done && ground.rows.get(edit.id)?.attempt_id,
  )
  return new Map(
    early.map((edit) => [
      edit,
      `Creative ${edit.id} is in an attempt, and is done when its work lands. A person's --take file completes it now.`,
    ]),
  )
}

/** What the guards of attempts refuse an agent. They sit in `saveTree`, so that is rehearsed. */
export async function barredToAgents(
  ground: Ground,
  edits: readonly TreeEdit[],
  draftOf: (edits: readonly TreeEdit[]) => Draft,
): Promise<Map<TreeEdit, string>> {
  const barred = new Map<TreeEdit, string>()
  const tasks = [...ground.rows.values()].filter(
    (row) => row.attempt_id !== 0 || row.attempt_stage === 'failed',
  )

  const taskIds = new Set(tasks.map(({ id }) => id))
  const around = new Set(tasks.flatMap(chainOf))
  const touchesAttempt = (edit: TreeEdit): boolean =>
    around.has(edit.kind === 'unblock' ? edit.blocker : edit.id) ||
    (isPlacing(edit) && taskIds.has(edit.parent ?? 0))
  const untried = new Set(edits.filter(touchesAttempt))
  if (untried.size === 0 || (await rehearse(draftOf, edits)) === undefined) return barred

  for (const edit of untried) {
    untried.delete(edit)
    const others = edits.filter((other) => !untried.has(other) && !barred.has(other))
    const why = await rehearse(draftOf, others)
    if (why !== undefined) barred.set(edit, why)
  }
  return barred
}

function rehearse(
  draftOf: (edits: readonly TreeEdit[]) => Draft,
  edits: readonly TreeEdit[],
): Promise<string | undefined> {
  const { set, refused } = draftOf(edits)
  for (const edit of edits) {
    if (edit.kind === 'set' && edit.values.done && !refused.has(edit) && set.has(edit.id))
      set.get(edit.id).own_progress = 1
  }
  return refusalOf(() => saveTree(set))
}
