import { PleachError } from '../../../ports/index.js'
import {
  type Command,
  earlierAnswer,
  hideSecrets,
  type Intent,
  isReadOnly,
  isRecord,
  type MiddlewareCall,
  mustWait,
  readArguments,
  type Via,
} from '../../core/index.js'

export interface Circumstances {
  readonly via: Via
  readonly inTransaction: boolean
  readonly signal: AbortSignal | undefined
  /** The stored key of the option `once`. */
  readonly key?: string
}

/** What middleware is told of a call. */
export async function describeCall(
  { scope, command, args }: Intent,
  { key, ...circumstances }: Circumstances,
): Promise<MiddlewareCall> {
  const { id, name, kind, operator } = scope.actor
  const input = await unlessRefused(async () => readArguments(command, args))
  const writes = input !== undefined && isWrite(command, input)

  // A key that was used for another call is refused by the command, in `next`.
  const repeat =
    writes && (await unlessRefused(() => earlierAnswer(scope, command, input, key))) !== undefined
  const asksForApproval =
    writes &&
    circumstances.via !== 'approval' &&
    command.kind === 'write' &&
    (await unlessRefused(() => mustWait(scope, command, input))) === true
  const isDryRun = isRecord(input) && input.dry_run === true

  return {
    command: command.name,
    arguments: shownArguments(command, input),
    actor: { id, name, kind, operator },
    ...circumstances,
    writes,
    rehearsal: scope.rehearsal === true || isDryRun || (asksForApproval && !repeat),
    repeat,
  }
}

function isWrite(command: Command, input: unknown): boolean {
  return command.kind === 'write' ? !command.asRead?.(input) : !isReadOnly(command)
}

function shownArguments(command: Command, input: unknown): MiddlewareCall['arguments'] {
  // Only the tool that `meta_tool` runs knows its secrets, and that call is seen next.
  const secrets = command.name === 'meta_tool' ? ['arguments'] : command.secrets
  const shown = hideSecrets({ secrets }, input)
  return isRecord(shown) ? shown : {}
}

async function unlessRefused<T>(attempt: () => Promise<T>): Promise<T | undefined> {
  try {
    return await attempt()
  } catch (error) {
    if (error instanceof PleachError) return undefined
    throw error
  }
}
