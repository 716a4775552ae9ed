import { join } from 'node:path'
import Database from 'better-sqlite3'
import { describe, expect, onTestFinished, test } from 'vitest'
import { MapDatabase, MapStore } from '../../examples/own-store/map-store.js'
import { FilesystemStore } from '../../src/adapters/stores/filesystem/index.js'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { PostgresStore } from '../../src/adapters/stores/postgres/index.js'
import { SqliteStore } from '../../src/adapters/stores/sqlite/index.js'
import {
  column,
  defineModule,
  defineTable,
  openWorkspace,
  rewrite,
} from '../../src/composition/index.js'
import { backupOf, FIRST, moduleWith, NOTES, SECOND, trash } from '../support/host-modules.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { refusalOf, tempFolder, testWorkspace } from '../support/workspace.js'

/** As a host's wrapper that copies the schema, and so hides `planUpgrade`. */
class Copying extends MemoryStore {
  open(schema) {
    return super.open({ ...schema })
  }
}

/** Each makes a place for data, and gives the function that connects to it. */
const PLACES = {
  memory:
    (store = new MemoryStore()) =>
    () =>
      store,
  SQLite:
    (path = join(tempFolder(), 'store.db')) =>
    () =>
      new SqliteStore({ path }),
  folder:
    (path = tempFolder()) =>
    () =>
      new FilesystemStore({ path }),
  Postgres:
    (url = tempPostgresUrl()) =>
    () =>
      new PostgresStore({ url }),
  "a host's store for release 1":
    (database = new MapDatabase()) =>
    () =>
      new MapStore(database),
  'a wrapper around memory':
    (store = new Copying()) =>
    () =>
      store,
}

const MIGRATED = [
  { id: 1, text: 'kept', labels: ['old'], slug: '1-kept' },
  { id: 2, text: 'doomed', labels: ['old'], slug: '2-doomed' },
]

const OTHER = defineModule({
  name: 'other',
  tables: [defineTable('others', { columns: { count: column.integer } })],
})

async function opened(store, modules) {
  const workspace = await openWorkspace({ store, modules })
  onTestFinished(() => workspace.close())
  return workspace
}

async function using(connect, modules, work = async () => undefined) {
  const workspace = await openWorkspace({ store: connect(), modules })
  return work(workspace).finally(() => workspace.close())
}

/** Two notes in the first version. The second one's Creative is in the trash. */
async function fill(workspace) {
  for (const body of ['kept', 'doomed']) {
    const { id } = await workspace.call('creative_create_service', { description: 'Task' })
    await workspace.call('rows_add', { row: { creative_id: id, body } })
    if (body === 'doomed') await trash(workspace, id)
  }
}

const rows = (workspace) => workspace.call('rows_list')
const bodies = async (workspace) => (await rows(workspace)).map(({ body }) => body)

for (const [name, place] of Object.entries(PLACES)) {
  describe.skipIf(name === 'Postgres' && !POSTGRES)(`${name}`, () => {
    test('a module joins a store in use, is migrated once, and its earlier version is then refused', async () => {
      const connect = place()
      await using(connect, [])
      await using(connect, [FIRST], fill)

      await using(connect, [SECOND])
      expect(await refusalOf(using(connect, [FIRST]))).toMatchObject({
        message: expect.stringMatching(/step text of the module notebook.*later version/),
      })

      await using(connect, [SECOND], async (workspace) => {
        expect(await rows(workspace)).toMatchObject(MIGRATED)
        expect(await workspace.call('rows_list', { table: 'tallies' })).toEqual([
          { id: 1, notes: 2 },
        ])
        const row = { text: 'Twin', labels: [], slug: '1-kept' }
        const clash = await refusalOf(workspace.call('rows_add', { row }))
        expect(clash.code).toBe('conflict')
        if (!name.includes('release 1')) expect(clash.message).toContain('host_notes')
      })
    })

    test('a step that fails, or a change with no step, leaves the rows to the earlier version', async () => {
      const connect = place()
      await using(connect, [FIRST], fill)

      const failing = { name: 'fails', changes: [rewrite(() => Promise.reject(new Error('No')))] }
      await refusalOf(using(connect, [{ ...SECOND, migrations: [...SECOND.migrations, failing] }]))
      const grown = defineTable('notes', {
        ...NOTES,
        columns: { ...NOTES.columns, rank: column.real },
      })
      expect((await refusalOf(using(connect, [moduleWith([grown])]))).message).toMatch(
        /host_notes of the module notebook.*rank is new.*addColumn/,
      )

      expect(await using(connect, [FIRST], bodies)).toEqual(['kept', 'doomed'])
      expect(await using(connect, [SECOND], rows)).toMatchObject(MIGRATED)
    })

    test('a process that lacks the module backs up, checks and purges its rows', async () => {
      const connect = place()
      const whole = await using(connect, [FIRST], (workspace) =>
        fill(workspace).then(() => backupOf(workspace)),
      )

      await using(connect, [OTHER])
      await using(connect, [], async (workspace) => {
        const notes = (backup) =>
          backup.split('\n').filter((line) => line.startsWith('{"table":"host_'))
        expect(notes(whole)).toHaveLength(2)
        expect(notes(await backupOf(workspace))).toEqual(notes(whole))
        expect((await workspace.call('purge', { trash: true })).also).toEqual({ host_notes: 1 })
        expect((await workspace.call('doctor')).problems).toEqual([])
      })
      expect(await using(connect, [FIRST], bodies)).toEqual(['kept'])
    })

    test('a backup is restored without its module from a pipe, or migrated for a later version', async () => {
      const source = await testWorkspace({ modules: [FIRST] })
      await fill(source)
      const backup = await backupOf(source)

      const without = place()
      await using(without, [], async (workspace) => {
        const pipe = backup.match(/[^]{1,100}/g).values()
        await workspace.restore(() => pipe)
        expect(await backupOf(workspace)).toBe(backup)
      })
      expect(await using(without, [SECOND], rows)).toMatchObject(MIGRATED)

      const later = place()
      await using(later, [SECOND], (workspace) => workspace.restore(() => [backup]))
      expect(await using(later, [SECOND], rows)).toMatchObject(MIGRATED)
    })

    test.skipIf(name.endsWith('memory'))(
      'processes with other modules work side by side, until a step stops the earlier version',
      async () => {
        const connect = place()
        const plain = await opened(connect(), [])
        const [first, twin] = await Promise.all([1, 2].map(() => opened(connect(), [FIRST])))
        await fill(first)
        expect(await bodies(twin)).toEqual(['kept', 'doomed'])

        const [second] = await Promise.all([1, 2].map(() => opened(connect(), [SECOND, OTHER])))
        const late = await refusalOf(first.call('rows_add', { row: { body: 'late' } }))
        expect(late.message).toMatch(/module notebook.*later version/)

        await plain.call('purge', { trash: true })
        expect(await rows(second)).toMatchObject([MIGRATED[0]])
        expect(await second.call('rows_list', { table: 'tallies' })).toHaveLength(1)
        expect(await backupOf(plain)).toBe(await backupOf(second))
      },
    )
  })
}

const LISTS = [[FIRST], [], [OTHER], [OTHER, FIRST]]

test('a SQLite file is not written when lists of modules that it has had take turns', async () => {
  const path = join(tempFolder(), 'store.db')
  const connect = PLACES.SQLite(path)
  await using(connect, [FIRST])
  await using(connect, [OTHER])

  const onlooker = new Database(path)
  onTestFinished(() => onlooker.close())
  const before = onlooker.pragma('data_version')
  for (const modules of LISTS) await using(connect, modules)
  expect(onlooker.pragma('data_version')).toEqual(before)
})

test.skipIf(!POSTGRES)(
  'Postgres needs no migration for any list of modules that it has had',
  async () => {
    const url = tempPostgresUrl()
    await using(PLACES.Postgres(url), [FIRST])
    await using(PLACES.Postgres(url), [OTHER])

    const asItIs = () => new PostgresStore({ url, migrate: false })
    for (const modules of LISTS) await using(asItIs, modules)
    expect((await refusalOf(using(asItIs, [SECOND]))).message).toMatch(/migrate/)
  },
)
