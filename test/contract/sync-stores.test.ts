import { describe, expect, onTestFinished, test } from 'vitest'
import { openWorkspace } from '../../src/composition/index.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { PLAN } from '../support/sync-team.js'
import { tempFolder } from '../support/workspace.js'

const STORES = [
  ['SQLite', () => `sqlite:${tempFolder()}/store.db`],
  ...(POSTGRES ? [['Postgres', tempPostgresUrl]] : []),
]

async function open(store: string) {
  const workspace = await openWorkspace({ store })
  onTestFinished(() => workspace.close())
  return workspace
}

const sync = (workspace, markdown: string) =>
  workspace.call('creative_sync', { file: 'tasks.md', markdown })

describe.each(STORES)('on %s', (_, newStore) => {
  test('syncs of one file at once make one tie, and add a new line once', async () => {
    const store = newStore()
    const all = [await open(store), await open(store), await open(store)]
    const together = (markdown: string) => Promise.all(all.map((one) => sync(one, markdown)))

    const first = await together(PLAN)
    expect(first.filter(({ state }) => state !== 'synced')).toMatchObject([{ state: 'imported' }])

    const added = await together(`${PLAN}- [x] Oil the hinges\n`)
    expect(added.flatMap(({ tree_changes }) => tree_changes)).toHaveLength(1)
    expect((await all[0].call('sync_list', {})).ties).toHaveLength(1)
    expect(JSON.stringify(await all[0].call('doctor'))).not.toContain('"problem"')
  })
})
