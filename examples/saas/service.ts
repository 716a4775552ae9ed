import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { serve } from '@hono/node-server'
import pg from 'pg'
import { keepIndexed } from './indexer.js'
import { routes } from './routes.js'
import { createTables } from './tables.js'
import { openTenant } from './tenants.js'

export interface ServiceOptions {
  readonly databaseUrl: string
  readonly tenantNames: readonly string[]
  /** 0 takes a free one. */
  readonly port: number
  /** Whether this process keeps the search index. Of several, one should. */
  readonly indexes: boolean
}

export async function startService({ databaseUrl, tenantNames, port, indexes }: ServiceOptions) {
  const pool = new pg.Pool({ connectionString: databaseUrl, max: 4 })
  pool.on('error', console.error)
  await createTables(pool)
  const tenants = await Promise.all(tenantNames.map((name) => openTenant(pool, name)))

  const stopping = new AbortController()
  const indexers = indexes ? tenants.map((one) => keepIndexed(pool, one, stopping.signal)) : []
  const ticks = setInterval(() => {
    for (const { workspace } of tenants) workspace.as('owner').tick().catch(console.error)
  }, 10_000)

  const { fetch } = routes(pool, tenants, stopping.signal)
  const server = serve({ fetch, port, hostname: '127.0.0.1', overrideGlobalObjects: false })
  await once(server, 'listening')

  async function stop(): Promise<void> {
    stopping.abort()
    clearInterval(ticks)
    await Promise.all([once(server.close(), 'close'), ...indexers])
    await Promise.all(tenants.map(({ workspace }) => workspace.close()))
    await pool.end()
  }
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, pool, tenants, stop }
}
