import { type Clock, PleachError } from '../../ports/index.js'
import type { CallOptions, Command, OutsideScope, WriteScope } from '../core/index.js'

// How a call obeys its `signal`. A store need not stop waiting when told, so the caller stops
// waiting for the store, and the transaction that begins late ends at once.

/** An ended signal also means "answer at once", so a read is given up only if it is held up. */
const READ_GRACE_MS = 250

export interface Transactions {
  readonly read: OutsideScope['read']
  readonly write: <T>(
    body: (scope: WriteScope) => Promise<T>,
    wait?: { signal: AbortSignal },
  ) => Promise<T>
}

class Aborted extends PleachError {
  constructor(signal: AbortSignal) {
    super('unavailable', 'The call was given up, since its signal ended. It changed nothing.', {
      cause: signal.reason,
    })
  }
}

export function refuseIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new Aborted(signal)
}

export function unlessAborted(error: unknown): undefined {
  if (error instanceof Aborted) return undefined
  throw error
}

/** Whether its steps, once begun, all have to happen. Any of them may have touched the outside. */
export function runsToItsEnd(command: Command | undefined): boolean {
  return command?.kind === 'outside' && !command.readOnly && !command.abortable
}

/** For the calls that a handler makes. A later step must not be given up after an earlier one. */
export function stepSignals(command: Command | undefined, options: CallOptions): CallOptions {
  if (command?.kind !== 'outside' || command.readOnly) return {}
  const signals = [options.signal, options.waitSignal].filter((signal) => signal !== undefined)
  return { signal: undefined, waitSignal: signals[1] ? AbortSignal.any(signals) : signals[0] }
}

/** The same transactions, given up with the signal until one of them has committed. */
export function abortable(
  { read, write }: Transactions,
  signal: AbortSignal | undefined,
  clock: Clock,
): Transactions {
  if (!signal) return { read, write }

  let hasCommitted = false
  return {
    read: (body) =>
      hasCommitted
        ? read(body)
        : untilBegun(read, body, signal, (begun) => clock.sleep(READ_GRACE_MS, begun)),
    async write(body) {
      if (hasCommitted) return write(body)
      const result = await writeUnlessAborted(write, body, signal)
      hasCommitted = true
      return result
    },
  }
}

/** Its body never begins after the signal has ended. */
export async function writeUnlessAborted<Tx, T>(
  write: (body: (tx: Tx) => Promise<T>, options?: { signal: AbortSignal }) => Promise<T>,
  body: (tx: Tx) => Promise<T>,
  signal: AbortSignal | undefined,
): Promise<T> {
  if (!signal) return write(body)

  refuseIfAborted(signal)
  const checked = async (tx: Tx): Promise<T> => {
    refuseIfAborted(signal)
    return body(tx)
  }
  return untilBegun((attempt) => write(attempt, { signal }), checked, signal)
}

/** Stops waiting for work that is no part of the call, and that goes on without it. */
export async function leaveIfAborted<T>(
  work: () => Promise<T>,
  signal: AbortSignal | undefined,
): Promise<T> {
  // To `untilBegun` it never begins, since it runs no body.
  return writeUnlessAborted(() => work(), work, signal)
}

/** Rejects if the signal ends while the body is yet to run, or to run again after a conflict. */
async function untilBegun<Tx, T>(
  transact: (body: (tx: Tx) => Promise<T>) => Promise<T>,
  body: (tx: Tx) => Promise<T>,
  signal: AbortSignal,
  grace?: (begun: AbortSignal) => Promise<void>,
): Promise<T> {
  // Nearly every call ends unaborted, so it makes no controller: aborting one builds an exception,
  // and a listener that a signal removes is kept until a full collection, with all that it holds.
  let graceTimer: AbortController | undefined
  let isRunning = false
  let isGivenUp = false
  let reject: (error: Aborted) => void
  const givenUp = new Promise<never>((_, rejectGivenUp) => (reject = rejectGivenUp))

  const giveUp = async (): Promise<void> => {
    if (grace) {
      graceTimer = new AbortController()
      await grace(graceTimer.signal)
    }
    if (isRunning) return
    isGivenUp = true
    reject(new Aborted(signal))
  }
  const onAbort = (): void => void giveUp()
  if (signal.aborted) onAbort()
  else signal.addEventListener('abort', onAbort)

  const attempt = async (tx: Tx): Promise<T> => {
    if (isGivenUp) throw new Aborted(signal)
    isRunning = true
    try {
      return await body(tx)
    } catch (error) {
      isRunning = false
      throw error
    }
  }

  try {
    return await Promise.race([givenUp, transact(attempt)])
  } finally {
    signal.removeEventListener('abort', onAbort)
    graceTimer?.abort()
  }
}
