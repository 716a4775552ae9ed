import { StoreError } from '../../ports/index.js'
import type { Command } from '../commands/command.js'
import { intoRange, RANGES } from '../commands/limits.js'
import { parametersOf } from '../commands/parameters.js'
import { fitRefusal, PleachError } from '../commands/refusal.js'
import { isRecord } from '../text/json.js'

/** Any error as a caller may see it. What must not reach one stays behind in `cause`. */
export function toRefusal(error: unknown): PleachError {
  if (error instanceof PleachError) return error
  if (error instanceof StoreError) {
    return new PleachError(error.kind === 'duplicate' ? 'conflict' : 'unavailable', error.message, {
      cause: error,
    })
  }
  return new PleachError(
    'internal',
    'pleach failed, by its own fault. Run it again with PLEACH_DEBUG=1 to see where.',
    { cause: error },
  )
}

export function hasBudget(command: Command): boolean {
  return 'max_chars' in parametersOf(command).properties
}

/** A budget holds for a refusal too, even of arguments that could not be read. */
export function withinBudget(refusal: PleachError, command: Command, args: unknown): PleachError {
  const asked = isRecord(args) && typeof args.max_chars !== 'object' ? Number(args.max_chars) : NaN
  return hasBudget(command) && asked > 0
    ? fitRefusal(refusal, intoRange(asked, RANGES.maxChars))
    : refusal
}
