import type { Pool } from 'pg'
import { DriverError } from './errors.js'
import { PooledClient, SILENCE_LIMIT_MS } from './pooled-client.js'
import { FORMAT_SETTINGS } from './settings.js'

const LIMIT_SILENCE = `SET LOCAL idle_in_transaction_session_timeout = ${SILENCE_LIMIT_MS}`

/** The body ends the transaction. It gets the row that the statements in `first` selected, if any. */
export async function inTransaction<T>(
  pool: Pool,
  { mode, first = '' }: { mode: string; first?: string },
  body: (client: PooledClient, row: readonly unknown[]) => Promise<T>,
): Promise<T> {
  // After a restart of the server, each idle connection of the pool may turn out to be dead.
  for (let spare = pool.idleCount; ; spare--) {
    const client = await PooledClient.take(pool)
    let hasBegun = false
    try {
      const [row = []] = await client.rows(
        `BEGIN ISOLATION LEVEL ${mode}; ${LIMIT_SILENCE}; ${first}; ${FORMAT_SETTINGS}`,
      )
      hasBegun = true
      return await body(client, row)
    } catch (error) {
      await client.rollBack()
      if (hasBegun || spare <= 0 || !(error instanceof DriverError && error.isConnectionLost))
        throw error
    } finally {
      client.release()
    }
  }
}
