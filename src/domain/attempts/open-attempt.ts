import { type NextStep, PleachError } from '../../ports/index.js'
import { type Scope, step } from '../core/index.js'
import type { Creative } from '../tree/index.js'
import { type Attempt, attempts } from './attempts.js'

/** For a task that is on hold after its attempt. */
export function tryAgain(id: number): NextStep {
  return step('Have it tried again', 'creative_update_service', { id, hold: '', assignee: 'none' })
}

export async function requireOpenAttempt({ tx }: Scope, task: Creative): Promise<Attempt> {
  const { id, attempt_id, attempt_stage } = task
  if (attempt_id !== 0) return attempts.getKnown(tx, attempt_id)

  const cause =
    attempt_stage === ''
      ? 'has had no attempt'
      : `has no open attempt: the last is ${attempt_stage}`
  const next = task.hold === '' ? undefined : [tryAgain(id)]
  throw new PleachError('conflict', `Creative ${id} ${cause}.`, { next })
}
