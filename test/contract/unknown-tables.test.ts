import { describe, expect, test } from 'vitest'
import Sqlite from 'better-sqlite3'
import { PostgresStore } from '../../src/adapters/stores/postgres/index.js'
import { SqliteStore } from '../../src/adapters/stores/sqlite/index.js'
import {
  column,
  defineCommand,
  defineModule,
  defineTable,
  openWorkspace,
} from '../../src/composition/index.js'
import { POSTGRES, sql, tempPool, tempSchema } from '../support/postgres.js'
import { addTask, EVERY_STORE, heardWorkspace, tasksOf } from '../support/transactions.js'
import { refusalOf } from '../support/workspace.js'

const notes = defineTable('notes', { columns: { text: column.text }, searchable: 'text' })
const { schema } = notes

const UNKNOWN = {
  code: 'invalid',
  message: expect.stringMatching(/no table "host_notes".*tables of a module/),
}

const USES = {
  get: (tx) => tx.get(schema, [1]),
  find: (tx) => tx.find(schema, { index: 'id' }),
  total: (tx) => tx.total(schema, { index: 'id' }),
  search: (tx) => tx.search(schema, { words: ['lease'], limit: 1 }),
  insert: (tx) => tx.insert(schema, [{ text: 'a' }]),
  insertReserved: async (tx) =>
    tx.insert(schema, [{ id: (await tx.reserveIds(schema, 1))[0], text: 'a' }]),
  update: (tx) => tx.update(schema, [{ id: 1, text: 'a' }]),
  delete: (tx) => tx.delete(schema, [1]),
}

const command = (name, kind, run) =>
  defineCommand({ name: `try_${name}`, description: 'Do.', input: {}, kind, run })

const commands = [
  command('read', 'read', (_, { tx }) => USES.find(tx)),
  command('carry_on', 'write', (_, { tx }) => USES.find(tx).catch(() => 'Never mind')),
  ...Object.entries(USES).map(([name, use]) =>
    command(name, 'write', async (_, scope) => {
      await addTask(scope, 'Half')
      return use(scope.tx)
    }),
  ),
]

const OUR_STORES = EVERY_STORE.filter(([name]) => name !== "a host's own store")

describe.each(OUR_STORES)('on %s, a table that no module lists', (_, newStore) => {
  test('is named, whatever is done with it, and nothing is written', async () => {
    const { workspace } = await heardWorkspace(newStore(), { commands })
    for (const name of ['read', ...Object.keys(USES)])
      expect(await refusalOf(workspace.call(`try_${name}`)), name).toMatchObject(UNKNOWN)
    expect(await refusalOf(workspace.transaction((tx) => tx.call('try_find')))).toMatchObject(
      UNKNOWN,
    )

    expect(await tasksOf(workspace)).toEqual([])
  })

  test('is named in a migration too', async () => {
    const store = newStore()
    const plans = defineTable('plans', { columns: { text: column.text } })
    const tables = [plans.schema]
    await store.open({ version: 1, tables })
    await store.close()

    await expect(store.open({ version: 2, tables, migrate: USES.find })).rejects.toMatchObject(
      UNKNOWN,
    )
  })
})

test.each(OUR_STORES)(
  'on %s, a table that is there works without being listed',
  async (_, newStore) => {
    const store = newStore()
    const modules = [defineModule({ name: 'notes', tables: [notes] })]
    await (await openWorkspace({ store, modules })).close()

    const { workspace } = await heardWorkspace(store, { commands })
    await workspace.call('try_insert')
    expect(await workspace.call('try_read')).toEqual([{ id: 1, text: 'a' }])
  },
)

const GONE = { code: 'unavailable', message: expect.stringContaining("pleach's tables are gone") }

test("on SQLite, one of pleach's own that was dropped is gone", async () => {
  const database = new Sqlite(':memory:')
  const { workspace } = await heardWorkspace(new SqliteStore({ database }))
  database.exec('DROP TABLE pleach_actors')
  expect(await refusalOf(workspace.call('whoami'))).toMatchObject(GONE)
})

describe.skipIf(!POSTGRES)('on Postgres', () => {
  const opened = (name) =>
    heardWorkspace(new PostgresStore({ pool: tempPool(), schema: name }), { commands })

  test("one of pleach's own that was dropped is gone", async () => {
    const name = tempSchema()
    const { workspace } = await opened(name)
    await sql(`DROP TABLE ${name}.actors`)
    expect(await refusalOf(workspace.call('whoami'))).toMatchObject(GONE)
  })

  test('a write that goes on after the error is refused with the name', async () => {
    const { workspace } = await opened(tempSchema())
    expect(await refusalOf(workspace.call('try_carry_on'))).toMatchObject(UNKNOWN)
  })
})
