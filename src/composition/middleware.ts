import { AsyncLocalStorage } from 'node:async_hooks'
import type { FaultListener } from '../domain/core/index.js'
import { type AsyncContext, type Frame, MiddlewareChain } from '../domain/workspace/index.js'
import { PleachError } from '../ports/index.js'
import type { Settings } from './tokens.js'

/** Nothing for a workspace with no middleware, which then pays nothing for it. */
export function middlewareOf(
  around: Settings['around'],
  onFault: FaultListener,
): MiddlewareChain | undefined {
  const layers = [around ?? []].flat()
  if (layers.some((layer) => typeof layer !== 'function'))
    throw new PleachError(
      'invalid',
      'The option around must be a function (call, next) => answer, or a list of them.',
    )
  return layers.length > 0 ? new MiddlewareChain(layers, asyncContext(), onFault) : undefined
}

/** One for all workspaces, since each `AsyncLocalStorage` slows every promise of the process. */
const frames = new AsyncLocalStorage<ReadonlyMap<AsyncContext, Frame>>()

function asyncContext(): AsyncContext {
  const context: AsyncContext = {
    frame: () => frames.getStore()?.get(context),
    inFrame: (frame, work) => frames.run(new Map(frames.getStore()).set(context, frame), work),
    capture: () => AsyncLocalStorage.snapshot(),
  }
  return context
}
