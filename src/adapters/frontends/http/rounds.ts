import { addAbortListener } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { OWNER_ID } from '../../../domain/access/index.js'
import { restAfter } from './streams.js'
import type { Visitor } from './visitors.js'

/** One look at the workspace. It begins after all who take part have asked, so none gets old news. */
export interface Round {
  /** Ends when nobody needs the round's work any more. */
  readonly signal: AbortSignal
  /** Resolves when anything may have changed since the round began. */
  readonly changed: Promise<unknown>
}

/** Keeps the streams of one viewer in step, so that they can share their work. */
export class Rounds {
  private upcoming: Promise<Round> | undefined
  private restUntil = 0

  constructor(
    private readonly workspace: Visitor['workspace'],
    private readonly signal: AbortSignal,
  ) {}

  /** Does the work at once, and again after each change. A slow taker holds up no other. */
  async *repeat<T>(work: (round: Round) => Promise<T>, signal: AbortSignal): AsyncGenerator<T> {
    let round: Round | undefined = this.begin(signal)
    while (round && !signal.aborted) {
      const start = performance.now()
      const result = await work(round)
      const now = performance.now()
      this.restUntil = Math.max(this.restUntil, now + restAfter(now - start))

      yield result
      const next: Promise<Round> = round.changed.then(() => this.next())
      round = await unlessEnded(next, signal)
    }
  }

  private next(): Promise<Round> {
    const { signal } = this
    this.upcoming ??= sleep(Math.max(0, this.restUntil - performance.now()), undefined, {
      signal,
    }).then(() => {
      this.upcoming = undefined
      return this.begin(signal)
    })
    return this.upcoming
  }

  private begin(signal: AbortSignal): Round {
    // Started before the work, so that a change during it ends the wait.
    const changed = this.workspace.as(OWNER_ID).call('change_wait', {}, { signal })
    // Its failure is for whoever comes to wait for it.
    changed.catch(() => undefined)
    return { signal, changed }
  }
}

/** Stops waiting, with nothing, when the signal ends. Others may still wait for the same. */
function unlessEnded<T>(shared: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const listening = addAbortListener(signal, () => resolve(undefined))
    void shared.then(resolve, reject).finally(() => listening[Symbol.dispose]())
  })
}
