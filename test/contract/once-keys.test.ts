import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { dump, fakeClock, refusalOf, testWorkspace } from '../support/workspace.js'

const create = (workspace, description) =>
  workspace.call('creative_create_service', { description, once: 'launch' })

test('a once key that release 1 stored still matches its call, and no other', async () => {
  const workspace = await testWorkspace({ clock: fakeClock() })
  await workspace.restore(() => [readFileSync('test/fixtures/format-1/backup.jsonl', 'utf8')])

  expect(await create(workspace, 'Launch')).toMatchObject({ id: 10, version: 1 })
  expect((await refusalOf(create(workspace, 'Land'))).code).toBe('conflict')
})

test("a new once key keeps its call as the Digest port's hash", async () => {
  const workspace = await testWorkspace({ digest: { of: () => 'from the port' } })
  await create(workspace, 'Launch')
  expect((await dump(workspace.store)).once_keys).toMatchObject([{ call: 'from the port' }])
})
