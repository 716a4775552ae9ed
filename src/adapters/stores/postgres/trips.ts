import { setImmediate } from 'node:timers/promises'
import type { Client } from 'pg'
import type { Value } from '../../../ports/index.js'
import { Queue } from '../kit/queue.js'

type Rows = Value[][]
type Send = () => Promise<Rows>
type Outcome = PromiseSettledResult<Rows>

interface Trip {
  readonly statements: Send[]
  readonly outcomes: Promise<Outcome[]>
}

/**
 * The order of one connection's work. Statements that are asked for together share a round trip,
 * if the client was made with pg's `pipeline`. They are also answered together, so that what their
 * callers ask next shares a trip again.
 */
export class Trips {
  private readonly queue = new Queue()
  private next: Trip | undefined

  constructor(
    private readonly client: Client,
    private readonly beforeEach: () => Promise<void> | undefined,
  ) {}

  /** Once a statement has failed, the rest of its trip fails with that error. */
  async together(send: Send): Promise<Rows> {
    const { statements, outcomes } = (this.next ??= this.plan())
    const at = statements.push(send) - 1
    const outcome = (await outcomes)[at]
    if (outcome?.status !== 'fulfilled') throw outcome?.reason
    return outcome.value
  }

  /** After all that was asked for so far, and before all that follows. */
  alone<T>(job: () => Promise<T>): Promise<T> {
    this.next = undefined
    return this.queue.run(job)
  }

  private plan(): Trip {
    const statements: Send[] = []
    const outcomes = this.queue.run(async () => {
      // By then the body has asked for all that it can without an answer.
      await setImmediate()
      if (this.next?.statements === statements) this.next = undefined

      await this.beforeEach()
      return this.client.pipeline ? this.sendAtOnce(statements) : sendInTurn(statements)
    })
    return { statements, outcomes }
  }

  private async sendAtOnce(statements: readonly Send[]): Promise<Outcome[]> {
    // One packet for all. pg's native client has no such stream.
    const stream = this.client.connection?.stream
    stream?.cork()
    const sent = Promise.allSettled(statements.map((send) => send()))
    stream?.uncork()

    let failure: Outcome | undefined
    return (await sent).map((outcome) => {
      if (outcome.status === 'rejected') failure ??= outcome
      return failure ?? outcome
    })
  }
}

async function sendInTurn(statements: readonly Send[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = []
  for (const send of statements) {
    const last = outcomes.at(-1)
    outcomes.push(...(last?.status === 'rejected' ? [last] : await Promise.allSettled([send()])))
  }
  return outcomes
}
