import { PleachError, type Store, StoreError, type Writer } from '../../ports/index.js'
import type { OutsideScope } from '../core/index.js'

type Write = OutsideScope['write']
type Work = (store: Store, whole: (write: Write) => Write) => Promise<unknown>

/** One attempt at a transaction that several calls share. To each of them it is a store. */
export class SharedTransaction {
  /** Once the body has settled. */
  hasEnded = false
  /** What is told after the commit, in order. */
  readonly news: (() => void)[] = []
  /** Why it cannot commit, whatever its body goes on to do. */
  private doom: PleachError | undefined
  /** The store's own error, by which the store knows whether to run the body again. */
  private fault: { readonly error: unknown } | undefined
  private readonly pending = new Map<Promise<unknown>, string>()
  private turns: Promise<unknown> = Promise.resolve()
  private writes = 0

  constructor(private readonly writer: Writer) {}

  readonly connection = (): unknown => {
    this.refuseUse()
    return this.writer.connection?.()
  }

  /** Runs the host's body. If this resolves, the transaction may commit. */
  async run<T>(body: () => Promise<T>): Promise<T> {
    let result: T
    try {
      result = await body()
    } catch (error) {
      await this.end()
      // A refusal by the store follows from the host's own statement, whose error says more.
      throw this.fault && !(this.fault.error instanceof PleachError) ? this.fault.error : error
    }

    const unfinished = await this.end()
    if (this.fault) throw this.fault.error
    if (unfinished.length > 0) {
      throw new PleachError(
        'invalid',
        `The transaction was rolled back, since its body returned before ${unfinished[0]} had answered. Await every call in it.`,
      )
    }
    if (this.doom) throw this.doom
    return result
  }

  /** Runs one call, on the store and with the wrapper for its writes that it is given. */
  call(name: string, work: Work): Promise<unknown> {
    const answer = this.answer(name, work).finally(() => this.pending.delete(answer))
    this.pending.set(answer, name)
    return answer
  }

  private async answer(name: string, work: Work): Promise<unknown> {
    this.refuseUse()
    let hasWritten = false
    const whole = (write: Write): Write => this.keepingWhole(write, () => (hasWritten = true))

    let answer: unknown
    try {
      answer = await work(this.storeFor(name), whole)
    } catch (error) {
      if (hasWritten) this.doom ??= halfDone(name, error)
      throw error
    }
    // A handler may undo its writes by throwing, and then answer, as a dry run does.
    if (this.doom) throw this.doom
    return answer
  }

  /**
   * The modules write before each handler. If the handler is then refused with nothing written,
   * their part is finished as in any other write, and the transaction can go on.
   */
  private keepingWhole(write: Write, onWritten: () => void): Write {
    return async (body) => {
      const outcome = await write(async (scope) => {
        const [writes, happenings] = [this.writes, scope.happened.length]
        try {
          return { value: await body(scope) }
        } catch (error) {
          if (this.writes > writes) throw error
          scope.happened.length = happenings
          return { error }
        } finally {
          if (this.writes > writes) onWritten()
        }
      })
      if ('error' in outcome) throw outcome.error
      return outcome.value
    }
  }

  private storeFor(name: string): Store {
    const inTurn = <T>(body: (writer: Writer) => Promise<T>): Promise<T> => {
      const result = this.turns.then(() => this.takeTurn(name, body))
      this.turns = result.catch(() => undefined)
      return result
    }
    return {
      read: inTurn,
      write: inTurn,
      watch: () => () => undefined,
      open: async () => undefined,
      close: async () => undefined,
    }
  }

  private async takeTurn<T>(name: string, body: (writer: Writer) => Promise<T>): Promise<T> {
    this.refuseUse()
    const { writes } = this
    let isOver = false
    try {
      return await body(this.lend(() => isOver))
    } catch (error) {
      if (this.writes > writes) this.doom ??= halfDone(name, error)
      throw error
    } finally {
      isOver = true
    }
  }

  /** What a handler leaves running must not land in the next call's turn. */
  private lend(isOver: () => boolean): Writer {
    const { writer } = this
    const use = async <T>(operation: () => Promise<T>, rowsWritten = 0): Promise<T> => {
      if (isOver()) throw new Error('The call has ended. Await all that its handler does.')
      this.writes += rowsWritten
      try {
        return await operation()
      } catch (error) {
        this.fault ??= { error }
        throw error instanceof StoreError || error instanceof PleachError ? error : stopped(error)
      }
    }
    return {
      get: (table, ids) => use(() => writer.get(table, ids)),
      find: (table, query) => use(() => writer.find(table, query)),
      total: (table, range, column) => use(() => writer.total(table, range, column)),
      search: (table, search) => use(() => writer.search(table, search)),
      reserveIds: (table, count) => use(() => writer.reserveIds(table, count)),
      insert: (table, rows) => use(() => writer.insert(table, rows), rows.length),
      update: (table, changes) => use(() => writer.update(table, changes), changes.length),
      delete: (table, ids) => use(() => writer.delete(table, ids), ids.length),
      connection: () => {
        this.writes += 1
        return writer.connection?.()
      },
    }
  }

  /** Waits until nothing uses the writer. Gives the names of the calls that were still running. */
  private async end(): Promise<string[]> {
    this.hasEnded = true
    const unfinished = [...this.pending.values()]
    await Promise.allSettled(this.pending.keys())
    await this.turns
    return unfinished
  }

  private refuseUse(): void {
    if (this.hasEnded) {
      throw new PleachError(
        'invalid',
        'This transaction has ended. Use tx only inside its body, and await every call there.',
      )
    }
    if (this.fault) throw stopped(this.fault.error)
    if (this.doom) throw this.doom
  }
}

function halfDone(name: string, cause: unknown): PleachError {
  const why = cause instanceof PleachError ? ` Its refusal: ${cause.message}` : ''
  return new PleachError(
    'conflict',
    `The transaction cannot commit: ${name} had written when it was refused or undone, and one call cannot be rolled back alone. Make that call outside the transaction, or let its refusal end it.${why}`,
    { cause },
  )
}

function stopped(cause: unknown): PleachError {
  return new PleachError(
    'unavailable',
    'The store cannot go on with this transaction. After a conflict, its body is run again.',
    { cause },
  )
}
