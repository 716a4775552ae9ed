import type { MiddlewareCall } from '../../core/index.js'

/** The calls of one transaction, over all the times that the store runs it. */
export class Repeats {
  /** The kind of each call that has succeeded, in any attempt. */
  private readonly succeeded: string[] = []
  /** Those that this attempt has not made again. */
  private expected: string[] = []

  beginAttempt(): void {
    this.expected = [...this.succeeded]
  }

  /** Passes the call on, as a repeat if an earlier attempt has made it. */
  async mark<Result>(
    call: MiddlewareCall,
    pass: (call: MiddlewareCall) => Promise<Result>,
  ): Promise<Result> {
    if (call.rehearsal || call.repeat) return pass(call)

    // Not by its arguments, since the ids in them differ between attempts.
    const kind = `${call.command} ${call.writes}`
    const at = this.expected.lastIndexOf(kind)
    if (at !== -1) {
      this.expected.splice(at, 1)
      return pass({ ...call, repeat: true })
    }

    const result = await pass(call)
    this.succeeded.push(kind)
    return result
  }
}
