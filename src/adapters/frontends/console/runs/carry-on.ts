import type { Args } from '../api/calls.js'
import { change } from '../api/live.js'
import { attempt, tell } from '../parts/toasts.js'

/**
 * It resolves when the run next stops. By then the form that asked may be gone, so a toast tells of
 * a failure.
 */
export function carryOn(run: number, how: Omit<Args<'continue'>, 'run'> = {}): Promise<void> {
  return attempt(async () => {
    const answer = await change('continue', { run, ...how })
    if (how.answer !== undefined)
      tell(
        `Run ${run} has your answer${'status' in answer && answer.status === 'succeeded' ? ', and has succeeded' : ''}.`,
      )
  })
}
