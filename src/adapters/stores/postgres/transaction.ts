import type { Pool } from 'pg'
import { DriverError } from './errors.js'
import { PooledClient, SILENCE_LIMIT_MS } from './pooled-client.js'
import { FORMAT_SETTINGS } from './settings.js'

const LIMIT_SILENCE = `SET LOCAL idle_in_transaction_session_timeout = ${SILENCE_LIMIT_MS}`

/**
 * The body ends the transaction. `begun` gives the row that the statements in `first` selected, if
 * any. Until then the body may only ask for reads, which share that round trip.
 */
export async function inTransaction<T>(
  pool: Pool,
  { mode, first = '' }: { mode: string; first?: string },
  body: (client: PooledClient, begun: Promise<readonly unknown[]>) => Promise<T>,
): Promise<T> {
  // After a restart of the server, each idle connection of the pool may turn out to be dead.
  for (let spare = pool.idleCount; ; spare--) {
    const client = await PooledClient.take(pool)
    let hasBegun = false
    try {
      const begun = client
        .rows(`BEGIN ISOLATION LEVEL ${mode}; ${LIMIT_SILENCE}; ${first}; ${FORMAT_SETTINGS}`)
        .then(([row = []]) => {
          hasBegun = true
          return row
        })
      return await body(client, begun)
    } catch (error) {
      await client.rollBack()
      if (hasBegun || spare <= 0 || !(error instanceof DriverError && error.isConnectionLost))
        throw error
    } finally {
      client.release()
    }
  }
}
