import type { WriteScope } from '../../core/index.js'
import { attempts, lastAttemptOn } from '../attempts.js'

/** Keeps `unsettled` true for just the failures that wait, so that finding them passes over no others. */
export async function followFailures({ tx, happened }: WriteScope): Promise<void> {
  for (const one of happened) {
    if (one.kind !== 'failure') continue
    const attempt = await lastAttemptOn(tx, one.id)
    if (attempt?.stage === 'failed' && attempt.unsettled !== one.waits)
      await attempts.update(tx, [{ id: attempt.id, unsettled: one.waits }])
  }
}
