import type { CustomTypesConfig, Pool, PoolClient } from 'pg'
import type { Value } from '../../../ports/index.js'
import { Queue } from '../kit/queue.js'
import { DriverError } from './errors.js'

const PARSERS: Readonly<Record<number, (text: string) => Value>> = {
  16: (text) => text === 't',
  17: (text) => Uint8Array.from(Buffer.from(text.slice('\\x'.length), 'hex')),
  20: Number,
  23: Number,
  701: Number,
  1700: Number,
}

/** By type id. Given with each query, so that it neither changes nor depends on a host's parsers. */
const TYPES: CustomTypesConfig = { getTypeParser: (id: number) => PARSERS[id] ?? String }

/** The server ends a transaction that is silent for this long, and so frees a frozen process's locks. */
export const SILENCE_LIMIT_MS = 60_000
/** A process that is only slow, such as one that restores from a pipe, keeps its transaction. */
const HEARTBEAT_MS = 10_000

/** One connection, for as long as it is out of the pool for one transaction. */
export class PooledClient {
  /** The first that the connection met. The server ignores the rest of that transaction. */
  failure: DriverError | undefined
  private isBroken = false
  private hasEnded = false
  /** The driver's own queue is deprecated. */
  private readonly statements = new Queue()
  private readonly heartbeat = setInterval(
    () => void this.rows('SELECT 1').catch(() => undefined),
    HEARTBEAT_MS,
  ).unref()

  /** Without a listener, an error between two queries would end the process. */
  private readonly onError = (cause: unknown): void => {
    this.failure ??= new DriverError(cause)
    this.isBroken = true
  }

  private constructor(private readonly client: PoolClient) {
    client.on('error', this.onError)
  }

  static async take(pool: Pool): Promise<PooledClient> {
    try {
      // For settings that it cannot read, the pool throws rather than rejects.
      return new PooledClient(await pool.connect())
    } catch (error) {
      throw new DriverError(error)
    }
  }

  /** With no values, `text` may hold several statements; the rows are those of the last. */
  rows(text: string, values: readonly unknown[] = []): Promise<Value[][]> {
    // A call of several statements may outlive its body. The rest would each commit on their own.
    if (this.hasEnded) return Promise.reject(new Error('The transaction has ended.'))
    return this.send(text, values)
  }

  async value(text: string, values?: readonly unknown[]): Promise<Value | undefined> {
    return (await this.rows(text, values))[0]?.[0]
  }

  async commit(): Promise<void> {
    this.hasEnded = true
    // Had a statement that the body left running failed, COMMIT alone would roll back in silence.
    await this.send('SELECT 1; COMMIT')
  }

  /** A connection that may still be in a transaction never goes back into the pool. */
  async rollBack(): Promise<void> {
    this.hasEnded = true
    await this.send('ROLLBACK').catch(this.onError)
  }

  /** Only a hint, so it never fails. Inside a transaction it would make all commits take turns. */
  async notify(channel: string, payload: string): Promise<void> {
    await this.send('SELECT pg_notify($1, $2)', [channel, payload]).catch(() => undefined)
  }

  release(): void {
    clearInterval(this.heartbeat)
    if (!this.isBroken) this.client.off('error', this.onError)
    this.client.release(this.isBroken)
  }

  private send(text: string, values: readonly unknown[] = []): Promise<Value[][]> {
    return this.statements.run(async () => {
      // The driver would only say that the connection is of no use, and not why.
      if (this.isBroken) throw this.failure
      try {
        const result = await this.client.query<Value[]>({
          text,
          values: [...values],
          rowMode: 'array',
          types: TYPES,
        })
        return [result].flat().at(-1)?.rows ?? []
      } catch (cause) {
        const error = new DriverError(cause)
        this.failure ??= error
        this.isBroken ||= error.isConnectionLost
        throw error
      }
    })
  }
}
