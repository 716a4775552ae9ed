import { loadAccess } from '../../access/index.js'
import type { Actor, WriteScope } from '../../core/index.js'
import { notify } from '../../topics/index.js'
import type { Creative } from '../../tree/index.js'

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
