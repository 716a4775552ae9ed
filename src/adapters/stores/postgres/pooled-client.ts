import type { ClientBase, Pool, PoolClient } from 'pg'
import { PleachError, type Value } from '../../../ports/index.js'
import { DriverError } from './errors.js'
import { HostTurns } from './host-turns.js'
import { lendClient } from './lent-client.js'
import { query, type Statements } from './statements.js'
import { Trips } from './trips.js'

/** The server ends a transaction that is silent for this long, and so frees a frozen process's locks. */
export const SILENCE_LIMIT_MS = 60_000
/** A process that is only slow, such as one that restores from a pipe, keeps its transaction. */
const HEARTBEAT_MS = 10_000

/** One connection, for as long as it is out of the pool for one transaction. */
export class PooledClient implements Statements {
  /** The first that the connection met. The server ignores the rest of that transaction. */
  failure: DriverError | undefined
  private isBroken = false
  private hasEnded = false
  private host: HostTurns | undefined
  private lent: ClientBase | undefined
  private readonly trips: Trips
  private readonly heartbeat = setInterval(
    () => void (this.hasEnded || this.send('SELECT 1').catch(() => undefined)),
    HEARTBEAT_MS,
  ).unref()

  /** Without a listener, an error between two queries would end the process. */
  private readonly onError = (cause: unknown): void => {
    this.failure ??= new DriverError(cause)
    this.isBroken = true
  }

  private constructor(private readonly client: PoolClient) {
    client.on('error', this.onError)
    this.trips = new Trips(client, () => this.host?.takeBack())
  }

  static async take(pool: Pool): Promise<PooledClient> {
    try {
      // For settings that it cannot read, the pool throws rather than rejects.
      return new PooledClient(await pool.connect())
    } catch (error) {
      throw new DriverError(error)
    }
  }

  rows(text: string, values: readonly unknown[] = []): Promise<Value[][]> {
    // A call of several statements may outlive its body. The rest would each commit on their own.
    if (this.hasEnded) return Promise.reject(new Error('The transaction has ended.'))
    return this.sendOurs(text, values)
  }

  async tune(settings: string): Promise<void> {
    await this.rows(settings)
  }

  /** The connection for the host's own statements, which run under these settings of its own. */
  lend(settings: unknown): ClientBase {
    const host = (this.host ??= new HostTurns(
      (text, values) => this.execute(text, values),
      settings,
    ))
    return (this.lent ??= lendClient(this.client, (text, statement) =>
      this.runHosts(host, text, statement),
    ))
  }

  async value(text: string, values?: readonly unknown[]): Promise<Value | undefined> {
    return (await this.rows(text, values))[0]?.[0]
  }

  async commit(): Promise<void> {
    this.hasEnded = true
    // Had a statement that the body left running failed, COMMIT alone would roll back in silence.
    await this.sendOurs('SELECT 1; COMMIT').catch((error: unknown) => {
      // A statement that the host left running may have lost a conflict.
      if (this.failure?.isConflict) throw this.failure
      // Only the host has constraints that are checked this late.
      throw this.host && error instanceof DriverError && error.isViolation ? error.cause : error
    })
  }

  /** A connection that may still be in a transaction never goes back into the pool. */
  async rollBack(): Promise<void> {
    this.hasEnded = true
    await this.send('ROLLBACK').catch(this.onError)
  }

  /**
   * Ask for it with the commit, which it follows. It is only a hint, so it never fails. Inside a
   * transaction it would make all commits take turns.
   */
  async notify(channel: string, payload: string): Promise<void> {
    await this.sendOurs('SELECT pg_notify($1, $2)', [channel, payload]).catch(() => undefined)
  }

  release(): void {
    clearInterval(this.heartbeat)
    if (!this.isBroken) this.client.off('error', this.onError)
    this.client.release(this.isBroken)
  }

  private async runHosts(
    host: HostTurns,
    text: string,
    statement: () => Promise<unknown>,
  ): Promise<unknown> {
    if (this.hasEnded) {
      throw new PleachError(
        'invalid',
        'This transaction has ended. Use its client only inside its body, and await every query there.',
      )
    }

    try {
      return await this.trips.alone(() => host.run(text, statement))
    } catch (cause) {
      // The host may recover from any other error, with a savepoint of its own.
      const error = new DriverError(cause)
      if (error.isConflict) this.failure ??= error
      throw cause
    }
  }

  private sendOurs(text: string, values?: readonly unknown[]): Promise<Value[][]> {
    return this.trips.together(() => this.execute(text, values))
  }

  private send(text: string, values?: readonly unknown[]): Promise<Value[][]> {
    return this.trips.alone(() => this.execute(text, values))
  }

  private async execute(text: string, values?: readonly unknown[]): Promise<Value[][]> {
    // The driver would only say that the connection is of no use, and not why.
    if (this.isBroken) throw this.failure
    try {
      return await query(this.client, text, values)
    } catch (error) {
      if (!(error instanceof DriverError)) throw error
      // The server only says that there was a failure, and perhaps nobody waited for that statement.
      if (error.isAfterFailure) throw this.failure ?? error

      this.failure ??= error
      this.isBroken ||= error.isConnectionLost
      throw error
    }
  }
}
