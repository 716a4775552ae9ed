import type { Pool } from 'pg'
import { openWorkspace, type Workspace } from 'pleach'
import { PostgresStore } from 'pleach/postgres'
import { placeOrder } from './orders.js'
import { quota } from './quota.js'
import { timesheet } from './timesheet.js'

export interface Tenant {
  readonly name: string
  readonly workspace: Workspace
}

/** Each tenant has a schema, and holds a connection of the pool only during a transaction. */
export async function openTenant(pool: Pool, name: string): Promise<Tenant> {
  const workspace = await openWorkspace({
    store: new PostgresStore({ pool, schema: `tenant_${name}` }),
    requireActor: true,
    modules: [timesheet],
    commands: [placeOrder(name)],
    around: [quota(pool, name)],
    onFault: console.error,
  })
  return { name, workspace }
}
