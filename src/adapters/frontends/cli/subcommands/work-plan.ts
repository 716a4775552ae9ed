import { EXIT_CODES } from '../../../../ports/index.js'
import type { PlanReport, PlanRequest } from '../../kit/plan-terms.js'
import type { Terminal } from '../terminal.js'
import { planDisplay } from '../views/plan/display.js'
import { printSummary } from '../views/plan/print-summary.js'

/** `pleach work --ready`, once its flags are read. */
export async function workPlan(
  terminal: Terminal,
  { verbose, ...request }: Omit<PlanRequest, 'tell'> & { readonly verbose: boolean },
): Promise<void> {
  const display = planDisplay(process.stderr, terminal.err.paint, verbose)
  const report = await terminal.host
    .workPlan(terminal.target, { ...request, tell: display.tell })
    .finally(() => display.close())

  await printSummary(terminal, report, request)
  terminal.exitCode = exitCodeOf(report)
}

/** So that `pleach work --ready --drain && …` goes on only when the whole plan has landed. */
function exitCodeOf({ end, standing }: PlanReport): number {
  if (end === 'stopped') return 0
  if (!standing) return EXIT_CODES.unavailable
  if (standing.failed.count > 0) return EXIT_CODES.run_failed

  const { running, queued, in_review, asking, held, blocked, taken, ready } = standing
  const open = [running, queued, in_review, asking, held, blocked, taken, ready]
  return open.some(({ count }) => count > 0) ? EXIT_CODES.approval_required : 0
}
