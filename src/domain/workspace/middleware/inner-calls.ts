import type { Intent } from '../../core/index.js'
import type { MiddlewareChain } from './chain.js'
import { describeCall } from './describe.js'

/** The calls that handlers make inside one transaction, over all the times that the store runs it. */
export class InnerCalls {
  /** The command of each call that has succeeded, in any attempt. */
  private readonly succeeded: string[] = []
  /** Those that this attempt has not made again. */
  private expected: string[] = []

  constructor(
    private readonly chain: MiddlewareChain,
    private readonly signal: AbortSignal | undefined,
  ) {}

  beginAttempt(): void {
    this.expected = [...this.succeeded]
  }

  async run(intent: Intent, work: () => Promise<unknown>): Promise<unknown> {
    const { chain, signal } = this
    const call = await describeCall(intent, { via: 'command', inTransaction: true, signal })
    if (call.rehearsal || call.repeat) return chain.run(call, work)

    // Not by its arguments, since the ids in them differ between attempts.
    const kind = `${call.command} ${call.writes}`
    const at = this.expected.lastIndexOf(kind)
    if (at !== -1) {
      this.expected.splice(at, 1)
      return chain.run({ ...call, repeat: true }, work)
    }

    const answer = await chain.run(call, work)
    this.succeeded.push(kind)
    return answer
  }
}
