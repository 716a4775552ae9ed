import type { CustomTypesConfig, Pool, PoolClient } from 'pg'
import type { Value } from '../../ports/index.js'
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

/** One connection, for as long as it is out of the pool. */
export class Session {
  /** The first statement's that failed. The server ignores the rest of that transaction. */
  failure: DriverError | undefined
  private isBroken = false
  /** Without a listener, an error between two queries would end the process. */
  private readonly onError = () => void (this.isBroken = true)

  private constructor(private readonly client: PoolClient) {
    client.on('error', this.onError)
  }

  static async take(pool: Pool): Promise<Session> {
    try {
      // For settings that it cannot read, the pool throws rather than rejects.
      return new Session(await pool.connect())
    } catch (error) {
      throw new DriverError(error)
    }
  }

  /** With no values, `text` may hold several statements; the rows are those of the last. */
  async rows(text: string, values: readonly unknown[] = []): Promise<Value[][]> {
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
  }

  async value(text: string, values?: readonly unknown[]): Promise<Value | undefined> {
    return (await this.rows(text, values))[0]?.[0]
  }

  /** A connection that may still be in a transaction never goes back into the pool. */
  async rollBack(): Promise<void> {
    if (!this.isBroken) await this.rows('ROLLBACK').catch(this.onError)
  }

  release(): void {
    if (!this.isBroken) this.client.off('error', this.onError)
    this.client.release(this.isBroken)
  }
}
