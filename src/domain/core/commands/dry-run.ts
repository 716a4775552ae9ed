import type { OutsideScope } from './command.js'
import { rehearsing } from './middleware.js'
import type { WriteScope } from './scope.js'

/** Thrown to end a dry run, which rolls back all of its writes. */
const REHEARSED = new Error('Rehearsed')

/** A dry run does all of the work too, so its answer and its refusals are the real ones. */
export async function writeOrRehearse<Answer>(
  outside: OutsideScope,
  isDryRun: boolean,
  work: (scope: WriteScope) => Promise<Answer>,
): Promise<Answer> {
  if (!isDryRun) return outside.write(work)

  let rehearsal: { answer: Answer } | undefined
  try {
    return await outside.write<never>(async (scope) => {
      rehearsal = { answer: await work(rehearsing(scope)) }
      throw REHEARSED
    })
  } catch (error) {
    if (error === REHEARSED && rehearsal) return rehearsal.answer
    throw error
  }
}
