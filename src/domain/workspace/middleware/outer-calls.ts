import type { Command, OutsideScope, Passage, Via } from '../../core/index.js'
import type { Call } from '../parts.js'
import type { MiddlewareChain } from './chain.js'
import { describeCall } from './describe.js'

/** Runs middleware around a call that has transactions of its own, and outside all of them. */
export async function passOutside<Result>(
  chain: MiddlewareChain,
  { read, options: { signal } }: Pick<OutsideScope, 'read' | 'options'>,
  passage: Passage<Result>,
  key?: string,
): Promise<Result> {
  const circumstances = { via: passage.via, inTransaction: false, signal, key }
  const call = await read(async (scope) => describeCall(await passage.intent(scope), circumstances))
  return chain.run(
    call,
    () => passage.run(),
    (result) => (passage.answerOf ? passage.answerOf(result) : result),
  )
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
