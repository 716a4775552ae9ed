import { RANGES, step } from '../../../../domain/core/index.js'
import { isOver, NO_PROCESS, type RunPayload, runText } from '../../../../domain/scripts/index.js'
import type { Terminal } from '../terminal.js'

/** Through sleeps and, if `isPatient`, through all that waits for a person. A failed run is a refusal. */
export async function followRun(
  first: RunPayload,
  isPatient: boolean,
  terminal: Terminal,
): Promise<void> {
  const { err, workspace } = terminal
  let told: string | undefined
  let payload = first
  for (let isFirst = true; isFirst || !isOver(payload); isFirst = false) {
    const needsSomeone =
      payload.status === 'paused' ||
      (payload.status === 'waiting' && payload.pending?.call !== 'ctx.sleep')
    if (needsSomeone && !isPatient) break
    const stand = `${payload.steps} ${payload.question_number} ${payload.waiting_for}`
    if (needsSomeone && told !== stand) {
      err.text(runText(payload))
      terminal.printSteps(err, payload.next)
      err.text('Waiting for that, from another terminal. Ctrl-C leaves the run as it stands.')
    }
    told = stand
    payload = await workspace.call('run_wait', {
      run: payload.run,
      past_step: needsSomeone ? payload.steps : undefined,
      wait: RANGES.waitSeconds.most,
    })
  }
  terminal.print(payload, runText)
}

/** Without a server, the run stops when this command ends. */
export function leaveRun(payload: RunPayload, terminal: Terminal): void {
  const isStranded =
    !terminal.target.server &&
    (payload.status === 'running' || payload.pending?.call === 'ctx.sleep')
  const stranded = isStranded ? [step(NO_PROCESS, 'continue', { run: String(payload.run) })] : []
  terminal.print({ ...payload, next: [...stranded, ...payload.next] }, runText)
}
