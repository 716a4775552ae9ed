import { PleachError, type Store, StoreError, type Writer } from '../../ports/index.js'
import { type CallerRef, callerRef } from '../access/index.js'
import type { Command } from '../core/index.js'
import { refuseIfAborted, writeUnlessAborted } from './aborts.js'
import { Repeats } from './middleware/repeats.js'
import type { Parts } from './parts.js'
import { runCall } from './pipeline.js'
import { toRefusal } from './refusals.js'
import { sharedParts } from './shared-parts.js'
import { SharedTransaction } from './shared-transaction.js'
import { type Transaction, type TransactionOptions, typedCall } from './workspace.js'

/** A value that follows a function through all that it awaits, as with `AsyncLocalStorage`. */
export interface Ambient {
  run<T>(value: unknown, work: () => Promise<T>): Promise<T>
  current(): unknown
}

/** `workspace.transaction`, for one open workspace. */
export class HostTransactions {
  constructor(private readonly ambient: Ambient) {}

  /** The same store, closed to the body of a transaction, which would wait for itself. */
  guard(store: Store): Store {
    const outside = async <T>(work: () => Promise<T>): Promise<T> => {
      this.refuseInside()
      return work()
    }
    const join = store.join?.bind(store)
    return {
      open: (schema) => store.open(schema),
      read: (body, options) => outside(() => store.read(body, options)),
      write: (body, options) => outside(() => store.write(body, options)),
      join: join && ((...args) => outside(() => join(...args))),
      watch: (tables, listener) => store.watch(tables, listener),
      close: () => store.close(),
    }
  }

  refuseInside(): void {
    const current = this.ambient.current()
    if (!(current instanceof SharedTransaction) || current.hasEnded) return
    throw new PleachError(
      'invalid',
      'The workspace was used inside its own transaction, and would wait for it for ever. ' +
        'Use tx.call or tx.as there. Backup, restore, close and another transaction have to come after it.',
    )
  }

  async run<Own extends Command, T>(
    parts: Parts,
    actor: CallerRef | undefined,
    body: (tx: Transaction<Own>) => Promise<T>,
    options: TransactionOptions = {},
  ): Promise<T> {
    refuseMisuse(body, options)
    parts.middleware?.refuseInTransaction('transaction')
    const { store } = parts
    const { signal, within } = options
    const repeats = new Repeats()
    let news: readonly (() => void)[] = []
    const tell = (): void => news.forEach((one) => one())

    const attempt = async (writer: Writer): Promise<T> => {
      refuseIfAborted(signal)
      const shared = new SharedTransaction(writer)
      news = shared.news
      repeats.beginAttempt()
      const tx = viewOf<Own>(parts, shared, repeats, actor)
      const result = await shared.run(() => this.ambient.run(shared, async () => body(tx)))
      refuseIfAborted(signal)
      return result
    }

    try {
      if ('within' in options) {
        refuseIfAborted(signal)
        if (!store.join) throw cannotJoin()
        return await store.join(within, attempt, tell)
      }
      const result = await writeUnlessAborted(
        (run, wait) => store.write(run, wait),
        attempt,
        signal,
      )
      tell()
      return result
    } catch (error) {
      // The host's own errors come back as they are.
      throw error instanceof StoreError ? toRefusal(error) : error
    }
  }
}

function viewOf<Own extends Command>(
  parts: Parts,
  shared: SharedTransaction,
  repeats: Repeats,
  actor: CallerRef | undefined,
): Transaction<Own> {
  return {
    call: typedCall<Own>((name, args, options = {}) =>
      shared.call(name, (store, whole) =>
        runCall(
          { ...sharedParts(parts, name, shared.news), store, shared: { whole, repeats } },
          { name, args, actor, options },
        ),
      ),
    ),
    as: (other) => viewOf(parts, shared, repeats, callerRef(other)),
    connection: shared.connection,
  }
}

function refuseMisuse(body: unknown, options: TransactionOptions): void {
  if (typeof body !== 'function')
    throw new PleachError('invalid', 'A transaction takes a function: async (tx) => { … }.')

  // With a misspelt `within`, the calls would commit apart from the host's transaction.
  const unknown = Object.keys(options).find((key) => key !== 'signal' && key !== 'within')
  if (unknown !== undefined)
    throw new PleachError(
      'invalid',
      `A transaction has no option ${unknown}. It takes signal and within.`,
    )
}

function cannotJoin(): PleachError {
  return new PleachError(
    'invalid',
    "This store cannot join a transaction of the host's, as SQLite and Postgres can. Leave within out.",
  )
}
