import { withdrawApproval } from '../../approvals/index.js'
import type { WriteScope } from '../../core/index.js'
import { closeRunQuestion } from '../../questions/index.js'
import { recordCutOff } from './journal.js'
import { runs } from './run-table.js'
import { NO_WAIT, type Run, UNHELD } from './runs.js'

/** Ends an unfinished run. A driver that has it finds its lease gone. */
export async function abortRun(scope: WriteScope, run: Run, why: string): Promise<Run> {
  if (run.wait.for === 'approval')
    await withdrawApproval(scope, run.wait.approval_id, 'Its run was aborted.')
  if (run.wait.for === 'answer') await closeRunQuestion(scope.tx, run.id)

  const steps = await recordCutOff(scope, run)
  const aborted = {
    ...run,
    ...UNHELD,
    steps,
    pending: steps > run.steps ? null : run.pending,
    status: 'aborted',
    error: why,
    wait: NO_WAIT,
    ended_at: scope.now,
  } as const
  await runs.update(scope.tx, [aborted])
  return aborted
}
