import { PleachError } from '../../../ports/index.js'
import {
  byMiddleware,
  type FaultListener,
  type Middleware,
  type MiddlewareCall,
  type Resume,
} from '../../core/index.js'
import { toRefusal } from '../refusals.js'

/** Middleware may call the workspace while it handles such a call too, but not for ever. */
const MOST_NESTED = 4

/** Where in middleware some code runs. */
export interface Frame {
  /** How many calls that middleware made lead here. */
  readonly depth: number
  /** The call whose middleware is running. Missing once that has ended, and inside `next`. */
  call?: MiddlewareCall
}

/** What the domain needs of `AsyncLocalStorage`. */
export interface AsyncContext {
  frame(): Frame | undefined
  inFrame<T>(frame: Frame, work: () => T): T
  /** The present context of every `AsyncLocalStorage`, the host's too. */
  readonly capture: () => Resume
}

/** The host's middleware, held to its contract. The first is the outermost. */
export class MiddlewareChain {
  constructor(
    private readonly layers: readonly Middleware[],
    readonly context: AsyncContext,
    private readonly onFault: FaultListener,
  ) {}

  /** Refuses a use of the workspace by middleware that holds up an open transaction. */
  refuseInTransaction(what: string): void {
    const call = this.context.frame()?.call
    if (call?.inTransaction)
      throw new PleachError(
        'invalid',
        `Middleware called ${what} while the transaction around ${call.command} was open, and each would wait for the other. Make no call while call.inTransaction is true.`,
      )
  }

  /** Whether middleware is making the call that begins now. It refuses one that would never end. */
  isCaller(command: string): boolean {
    this.refuseInTransaction(command)
    const { call, depth = 0 } = this.context.frame() ?? {}
    if (call && depth >= MOST_NESTED)
      throw new PleachError(
        'invalid',
        `Middleware keeps calling ${command} for its own calls. Make no call while call.via is "middleware".`,
      )
    return call !== undefined
  }

  run<Result>(
    call: MiddlewareCall,
    work: () => Promise<Result>,
    answerOf: (result: Result) => unknown = (result) => result,
  ): Promise<Result> {
    const outer = this.context.frame()
    const depth = (outer?.depth ?? 0) + (outer?.call ? 1 : 0)

    const from = (at: number): Promise<Result> => {
      const layer = this.layers[at]
      return layer
        ? this.runLayer(layer, call, depth, () => from(at + 1), answerOf)
        : this.context.inFrame({ depth }, async () => work())
    }
    return from(0)
  }

  /**
   * Once `next` is called, its outcome is the layer's. So no layer can pass off a half-done write
   * as a success, or a committed one as refused.
   */
  private async runLayer<Result>(
    layer: Middleware,
    call: MiddlewareCall,
    depth: number,
    inner: () => Promise<Result>,
    answerOf: (result: Result) => unknown,
  ): Promise<Result> {
    const frame: Frame = { depth, call }
    let outcome: Promise<Result> | undefined
    let shown: PleachError | undefined

    const next = (): Promise<unknown> => {
      if (outcome || !frame.call) {
        const when = outcome ? 'twice' : 'after it had ended'
        throw new Error(`Middleware called next ${when}, for ${call.command}. It ran nothing.`)
      }
      outcome = inner()
      const answer = outcome.then(answerOf, (error: unknown) => {
        shown = toRefusal(error)
        throw shown
      })
      // Middleware may not await it, and the caller gets the error anyway.
      answer.catch(() => undefined)
      return answer
    }

    try {
      await this.context.inFrame(frame, () => layer(call, next))
    } catch (error) {
      if (!outcome) throw byMiddleware(error instanceof PleachError ? error : broken(call, error))
      if (error !== shown) this.onFault(error)
    } finally {
      frame.call = undefined
    }

    if (outcome) return outcome
    const mistake = `Middleware neither called next nor threw a refusal, for ${call.command}.`
    throw byMiddleware(broken(call, new Error(mistake)))
  }
}

function broken({ command }: MiddlewareCall, cause: unknown): PleachError {
  return new PleachError(
    'internal',
    `The host's middleware failed, so ${command} did not run. Tell whoever runs this workspace.`,
    { cause },
  )
}
