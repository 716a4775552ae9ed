import { actorsById, loadAccess } from '../../access/index.js'
import { type Actor, firstFew, groupBy, type WriteScope } from '../../core/index.js'
import { notify } from '../../topics/index.js'
import { type Creative, isFinished, loadHolders } from '../../tree/index.js'

const MOST_NAMED = 10

/** How each notice ends that tells of a task taken from its holder. */
export const HAD = ', which you had.'

/**
 * Leaves a notice for one who had a task and may still read it. It names the Creative by its id alone,
 * since a notice outlasts both a share and a purge.
 */
export async function tellHolder(
  scope: WriteScope,
  creative: Creative,
  holder: Actor,
  notice: string,
): Promise<void> {
  const access = await loadAccess(scope.tx, [creative], holder)
  if (access.allows(holder, creative, 'read')) await notify(scope, [holder], notice)
}

/** One notice for each other actor who had open tasks among the rows, which are as they were before. */
export async function tellHolders(
  scope: WriteScope,
  rows: readonly Creative[],
  deed: 'archived' | 'deleted' | 'reassigned' | 'released',
): Promise<void> {
  const { tx, actor } = scope
  const taken = rows.filter((row) => ![0, actor.id].includes(row.assignee_id) && !isFinished(row))
  if (taken.length === 0) return

  const holderOf = await loadHolders(scope, taken)
  const holders = await actorsById(tx, taken.map(holderOf))
  for (const [holderId, had] of groupBy(taken, holderOf)) {
    const holder = holders.get(holderId)
    if (!holder) continue
    const access = await loadAccess(tx, had, holder)
    const ids = had.filter((row) => access.allows(holder, row, 'read')).map(({ id }) => id)
    if (ids.length > 0) await notify(scope, [holder], `${actor.name} ${deed} ${named(ids)}${HAD}`)
  }
}

function named(ids: readonly number[]): string {
  return `${ids.length === 1 ? 'Creative' : 'Creatives'} ${firstFew(ids, MOST_NAMED)}`
}
