import type { Pool, PoolClient } from 'pg'
import { PleachError, type Value } from '../../../ports/index.js'
import { endedByHost, notBegun } from '../kit/connection.js'
import type { Outcome } from '../kit/outcomes.js'
import { Queue } from '../kit/queue.js'
import { DriverError, failedStatement } from './errors.js'
import { isClient } from './lent-client.js'
import type { Names } from './names.js'
import { query, type Statements } from './statements.js'

const SAVEPOINT = 'SAVEPOINT pleach_joined'

/** Two savepoints that overlap would each undo part of the other's work. */
const joined = new WeakSet<PoolClient>()

/** Our part of a transaction of the host's: a savepoint in it. It changes none of its settings. */
export class JoinedTransaction implements Statements {
  private readonly statements = new Queue()
  private hasEnded = false
  /** Of the savepoint, which counts as rolled back if the host rewinds past it. */
  private id = 0n

  private constructor(readonly client: PoolClient) {}

  /** The body gets the store's stamp. */
  static async run<T>(
    client: unknown,
    names: Names,
    body: (transaction: JoinedTransaction, stamp: readonly unknown[]) => Promise<T>,
  ): Promise<T> {
    if (!isClient(client))
      throw invalid('On Postgres, within takes the pg client on which your transaction is open.')
    if (joined.has(client))
      throw invalid('Another transaction is running within this client. Await it first.')

    joined.add(client)
    try {
      const transaction = new JoinedTransaction(client)
      return await transaction.inSavepoint(async () =>
        body(transaction, await transaction.lock(names)),
      )
    } catch (error) {
      // Only the host can run its transaction again, and it knows a conflict by the driver's code.
      throw error instanceof DriverError && error.isConflict ? error.cause : error
    } finally {
      joined.delete(client)
    }
  }

  rows(text: string, values?: readonly unknown[]): Promise<Value[][]> {
    if (this.hasEnded) return Promise.reject(new Error('The transaction has ended.'))
    return this.send(text, values)
  }

  async tune(): Promise<void> {}

  async outcome(pool: Pool): Promise<Outcome> {
    const [[status] = []] = await query(pool, 'SELECT txid_status($1::bigint)', [String(this.id)])
    if (status === 'in progress') return 'open'
    return status === 'committed' ? 'committed' : 'undone'
  }

  private async inSavepoint<T>(body: () => Promise<T>): Promise<T> {
    await query(this.client, SAVEPOINT).catch((error: unknown) => {
      throw error instanceof DriverError && error.state === '25P01' ? notBegun() : named(error)
    })
    try {
      const result = await body()
      this.hasEnded = true
      await this.send(`RELEASE ${SAVEPOINT}`)
      return result
    } catch (error) {
      this.hasEnded = true
      // If this fails, the host's transaction has ended or cannot commit.
      await this.send(`ROLLBACK TO ${SAVEPOINT}; RELEASE ${SAVEPOINT}`).catch(() => undefined)
      throw error
    }
  }

  /**
   * With other writers locked out, READ COMMITTED is as good as serializable. Postgres does not
   * track such a transaction, so each one also writes the stamp's row: a serializable one whose
   * snapshot is older than that, or than an upgrade, then fails as a conflict.
   */
  private async lock({ meta }: Names): Promise<readonly unknown[]> {
    const [[isolation] = []] = await this.rows('SHOW transaction_isolation')
    if (isolation === 'repeatable read') {
      throw invalid(
        "A REPEATABLE READ transaction could miss other writes, so pleach's calls cannot join it. Use READ COMMITTED or SERIALIZABLE.",
      )
    }

    const [[version, fingerprint, isExact, top, own] = []] = await this.rows(
      `LOCK TABLE ${meta} IN EXCLUSIVE MODE;
       UPDATE ${meta} SET version = version RETURNING version, fingerprint,
         current_setting('bytea_output') = 'hex' AND current_setting('extra_float_digits')::int > 0,
         txid_current()::text, xmin::text`,
    )
    if (!isExact) {
      throw invalid(
        "This connection's settings would garble values. First run: SET LOCAL bytea_output = hex; SET LOCAL extra_float_digits = 1",
      )
    }

    // A row holds only the low 32 bits of an id.
    this.id = BigInt(String(top)) + BigInt.asUintN(32, BigInt(String(own)) - BigInt(String(top)))
    return [version, fingerprint]
  }

  private send(text: string, values?: readonly unknown[]): Promise<Value[][]> {
    return this.statements.run(async () => {
      // The statement would commit on its own. An older driver does not tell.
      if (this.client.getTransactionStatus?.() === 'I') throw endedByHost()
      return query(this.client, text, values).catch((error: unknown) => {
        throw named(error)
      })
    })
  }
}

function named(error: unknown): unknown {
  if (!(error instanceof DriverError)) return error
  if (error.isAfterFailure) return failedStatement(undefined)
  return ['25P01', '3B001'].includes(error.state) ? endedByHost() : error
}

function invalid(message: string): PleachError {
  return new PleachError('invalid', message)
}
