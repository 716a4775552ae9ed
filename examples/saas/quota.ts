import type { Pool } from 'pg'
import { type Middleware, type MiddlewareCall, PleachError } from 'pleach'

/** For billing to call. */
export async function setQuota(pool: Pool, tenant: string, writes: number): Promise<void> {
  await pool.query(
    'INSERT INTO quotas VALUES ($1, $2) ON CONFLICT (tenant) DO UPDATE SET writes_left = $2',
    [tenant, writes],
  )
}

/** Each write takes one from the tenant's quota, and a refused one gives it back. */
export function quota(pool: Pool, tenant: string): Middleware {
  return async (call, next) => {
    if (!isCharged(call)) return next()

    const { rowCount } = await pool.query(
      'UPDATE quotas SET writes_left = writes_left - 1 WHERE tenant = $1 AND writes_left > 0',
      [tenant],
    )
    if (rowCount === 0)
      throw new PleachError('over_quota', `${tenant} has no writes left. Buy more to go on.`)

    try {
      return await next()
    } catch (error) {
      await pool.query('UPDATE quotas SET writes_left = writes_left + 1 WHERE tenant = $1', [
        tenant,
      ])
      throw error
    }
  }
}

function isCharged(call: MiddlewareCall): boolean {
  // The service itself acts as the owner, who is the only operator.
  if (!call.writes || call.rehearsal || call.repeat || call.actor.operator) return false

  // A call inside another has been paid for, and must not wait for a second connection.
  if (call.inTransaction || call.via === 'command') return false
  return call.command !== 'meta_tool'
}
