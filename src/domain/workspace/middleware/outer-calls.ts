import type { Command, MiddlewareCall, OutsideScope, Passage, Via } from '../../core/index.js'
import type { Call } from '../parts.js'
import type { MiddlewareChain } from './chain.js'
import { describeCall } from './describe.js'
import type { Repeats } from './repeats.js'

/**
 * Runs middleware around a call that has reads and writes of its own, and outside all of them.
 * `shared` is given in a host's transaction, which stays open around it.
 */
export async function passOutside<Result>(
  chain: MiddlewareChain,
  shared: Repeats | undefined,
  { read, options: { signal } }: Pick<OutsideScope, 'read' | 'options'>,
  passage: Passage<Result>,
  key?: string,
): Promise<Result> {
  const circumstances = { via: passage.via, inTransaction: shared !== undefined, signal, key }
  const call = await read(async (scope) => describeCall(await passage.intent(scope), circumstances))
  const pass = (shown: MiddlewareCall): Promise<Result> =>
    chain.run(
      shown,
      () => passage.run(),
      (result) => (passage.answerOf ? passage.answerOf(result) : result),
    )
  return shared ? shared.mark(call, pass) : pass(call)
}

export function viaOf(chain: MiddlewareChain, call: Call, command: Command): Via {
  if (call.via) return call.via
  if (chain.isCaller(command.name)) return 'middleware'
  return command.reach === 'local' ? 'server' : 'direct'
}

/** How the calls come that are made from this command's scope. A run's scope has no command. */
export function viaFrom(call: Call, command: Command | undefined): Via {
  if (!command) return call.run ? 'script' : 'command'
  return command.name === 'meta_tool' ? 'meta_tool' : 'command'
}
