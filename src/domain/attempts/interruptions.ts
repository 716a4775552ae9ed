import type { WriteScope } from '../core/index.js'
import { applyEvent } from './apply.js'
import { attempts } from './attempts.js'
import { isOpen } from './rules.js'

/** Abandons the attempts that this write has taken their tasks from. */
export async function abandonInterrupted(scope: WriteScope): Promise<void> {
  for (const one of scope.happened) {
    if (one.kind !== 'interrupted') continue
    const attempt = await attempts.getOne(scope.tx, one.id)
    if (attempt && isOpen(attempt))
      await applyEvent(scope, attempt, { kind: 'abandoned', why: one.why })
  }
}
