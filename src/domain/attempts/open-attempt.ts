import { PleachError } from '../../ports/index.js'
import type { Scope } from '../core/index.js'
import type { Creative } from '../tree/index.js'
import { type Attempt, attempts } from './attempts.js'

export async function requireOpenAttempt({ tx }: Scope, task: Creative): Promise<Attempt> {
  const { id, attempt_id, attempt_stage } = task
  if (attempt_id !== 0) return attempts.getKnown(tx, attempt_id)

  const cause =
    attempt_stage === ''
      ? 'has had no attempt'
      : `has no open attempt: the last is ${attempt_stage}`
  throw new PleachError('conflict', `Creative ${id} ${cause}.`)
}
