import { setTimeout } from 'node:timers/promises'
import type { Pool } from 'pg'
import { PleachError, type Workspace } from 'pleach'
import { readTask } from './read-task.js'
import { SearchIndex } from './search-index.js'
import type { Tenant } from './tenants.js'

/** Keeps a tenant's search index in step until the signal. Run one for each tenant. */
export async function keepIndexed(pool: Pool, tenant: Tenant, signal: AbortSignal): Promise<void> {
  const index = new SearchIndex(pool, tenant.name)
  const owner = tenant.workspace.as('owner')

  while (!signal.aborted) {
    try {
      await follow(index, owner, signal)
    } catch (error) {
      console.error(error)
      await setTimeout(1000)
    }
  }
}

/** Ends at the signal, or once it has had to rebuild. */
async function follow(index: SearchIndex, owner: Workspace, signal: AbortSignal): Promise<void> {
  const after = await index.position()
  if (after === undefined) return rebuild(index, owner)

  try {
    for await (const { seq, type, ids } of owner.events({ after, signal })) {
      // These do not name all that has changed.
      if (type.startsWith('log.') || type === 'share.changed') return await rebuild(index, owner)

      if (type.startsWith('creative.')) for (const id of ids) await refresh(index, owner, id)
      await index.setPosition(seq)
    }
  } catch (error) {
    const hasFallenBehind = error instanceof PleachError && error.code === 'conflict'
    if (!hasFallenBehind) throw error
    await rebuild(index, owner)
  }
}

async function rebuild(index: SearchIndex, owner: Workspace): Promise<void> {
  // Noted first, so that what changes during the rebuild comes again as an event.
  const { next_after } = await owner.call('event_list')

  const ids: number[] = []
  let cursor: string | undefined
  do {
    const page = await owner.call('creative_list', { state: 'all', limit: 200, cursor })
    ids.push(...page.creatives.map(({ id }) => id))
    cursor = page.next_cursor
  } while (cursor)

  for (const id of ids) await refresh(index, owner, id)
  await index.keepOnly(ids)
  await index.setPosition(next_after)
}

async function refresh(index: SearchIndex, owner: Workspace, id: number): Promise<void> {
  const task = await readTask(owner, id)
  // A link is found as its origin.
  await (task && task.origin_id === null ? index.put(id, task.description) : index.remove(id))
}
