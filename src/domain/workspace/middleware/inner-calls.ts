import type { Intent } from '../../core/index.js'
import type { MiddlewareChain } from './chain.js'
import { describeCall } from './describe.js'
import { Repeats } from './repeats.js'

/** Runs middleware around the calls that handlers make inside one read or write. */
export class InnerCalls {
  private readonly own = new Repeats()

  constructor(
    private readonly chain: MiddlewareChain,
    private readonly signal: AbortSignal | undefined,
    /** In a host's transaction, which is run again only as a whole. */
    private readonly shared: Repeats | undefined,
  ) {}

  beginAttempt(): void {
    this.own.beginAttempt()
  }

  async run(intent: Intent, work: () => Promise<unknown>): Promise<unknown> {
    const { chain, signal, own, shared = own } = this
    const call = await describeCall(intent, { via: 'command', inTransaction: true, signal })
    return shared.mark(call, (marked) => chain.run(marked, work))
  }
}
