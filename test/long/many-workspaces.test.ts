import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { PostgresStore } from '../../src/adapters/stores/postgres/index.js'
import { openWorkspace } from '../../src/composition/index.js'
import { postgresBinaries, startPostgres } from '../support/postgres-server.js'
import { tempPool } from '../support/postgres.js'
import { addTask, messageTexts, rootTexts } from '../support/program.js'

describe.skipIf(!postgresBinaries())('on a server of its own', () => {
  test("200 workspaces share a pool of ten connections, and none sees another's rows", async () => {
    const server = await startPostgres()
    onTestFinished(() => server.remove())
    const pool = tempPool({ connectionString: server.url, max: 10, idleTimeoutMillis: 0 })
    const connected = vi.fn<() => void>()
    pool.on('connect', connected)
    const names = Array.from({ length: 200 }, (_, at) => `customer_${at}`)
    const workspaces = await Promise.all(
      names.map(async (schema) => {
        const workspace = await openWorkspace({ store: new PostgresStore({ pool, schema }) })
        const topic_id = await addTask(workspace, schema)
        await workspace.call('topic_message_create', { topic_id, content: schema })
        return { workspace, topic_id }
      }),
    )

    const seen = await Promise.all(
      workspaces.map(async ({ workspace, topic_id }) => [
        await rootTexts(workspace),
        await messageTexts(workspace, topic_id),
      ]),
    )
    await Promise.all(workspaces.map(({ workspace }) => workspace.close()))
    expect(seen).toEqual(names.map((name) => [[name], [name]]))
    // The ids are the same in each, so only the schema keeps the rows apart.
    expect(new Set(workspaces.map(({ topic_id }) => topic_id)).size).toBeLessThan(10)
    expect(connected).toHaveBeenCalledTimes(10)
  })
})
