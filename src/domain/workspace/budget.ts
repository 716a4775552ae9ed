import { PleachError } from '../../ports/index.js'
import {
  type Command,
  fitRefusal,
  intoRange,
  isRecord,
  parametersOf,
  RANGES,
} from '../core/index.js'

/** The front end's `max_chars`, for a call that gives none. */
export function withDefaultBudget(
  command: Command,
  args: unknown,
  maxChars: number | undefined,
): unknown {
  if (maxChars === undefined || !isRecord(args) || !hasBudget(command)) return args
  return { ...args, max_chars: args.max_chars ?? maxChars }
}

/** A budget holds for a refusal too, even of arguments that could not be read. */
export function withinBudget(refusal: PleachError, command: Command, args: unknown): PleachError {
  const asked = isRecord(args) && typeof args.max_chars !== 'object' ? Number(args.max_chars) : NaN
  return hasBudget(command) && asked > 0
    ? fitRefusal(refusal, intoRange(asked, RANGES.maxChars))
    : refusal
}

export function hasBudget(command: Command): boolean {
  return 'max_chars' in parametersOf(command).properties
}
