import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { FilesystemStore } from '../../src/adapters/stores/filesystem/index.js'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { PostgresStore } from '../../src/adapters/stores/postgres/index.js'
import { SqliteStore } from '../../src/adapters/stores/sqlite/index.js'
import { appliedSteps } from '../../src/domain/core/migrations/format.js'
import { addColumn, backfill, renameColumn } from '../../src/domain/core/migrations/migration.js'
import { openStore } from '../../src/domain/core/migrations/open-store.js'
import { integer } from '../../src/domain/core/tables/columns.js'
import { defineTable } from '../../src/domain/core/tables/table.js'
import { RunningChecksum } from '../../src/domain/core/text/checksum.js'
import { writeBackup } from '../../src/domain/upkeep/backup.js'
import { restoreBackup } from '../../src/domain/upkeep/restore.js'
import {
  beds,
  fillOldStore,
  gardenFormat,
  NEW_ROWS,
  newRowsIn,
  OLD_ROWS,
  oldRowsIn,
  rowsIn,
  SECOND,
  shrubs,
  STEPS,
} from '../support/garden-formats.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'
import { fakeClock, tempFolder } from '../support/workspace.js'
import { MapDatabase, MapStore } from '../../examples/own-store/map-store.js'

/** Each makes a place for data, and gives the function that connects to it. */
const PLACES = {
  memory(store = new MemoryStore()) {
    return () => store
  },
  SQLite(path = join(tempFolder(), 'store.db')) {
    return () => new SqliteStore({ path })
  },
  folder(path = tempFolder()) {
    return () => new FilesystemStore({ path })
  },
  Postgres(url = tempPostgresUrl()) {
    return () => new PostgresStore({ url })
  },
  "a host's store for release 1"(database = new MapDatabase()) {
    return () => new MapStore(database)
  },
}

/** Format 2 as a later build has it: one step that only changes rows, and one that changes tables. */
const counts = defineTable('tallies', { columns: { total: integer, dead: integer } })
const TALLER = {
  format: 2,
  name: 'taller',
  changes: [backfill(shrubs, 'height', ({ height }) => height + 1)],
}
const COUNTS = {
  format: 2,
  name: 'counts',
  changes: [renameColumn(counts, { from: 'shrubs', to: 'total' }), addColumn(counts, 'dead', -1)],
}
const TALLER_ROWS = { ...NEW_ROWS, shrubs: NEW_ROWS.shrubs.map((row) => ({ ...row, height: 31 })) }
const LATER_BUILDS = [
  ['rows', gardenFormat([...STEPS, TALLER]), TALLER_ROWS],
  [
    'tables',
    gardenFormat([...STEPS, COUNTS], { tables: [shrubs, counts] }),
    { ...NEW_ROWS, tallies: [{ total: 3, dead: -1 }] },
  ],
] as const

const CLASHING = gardenFormat([
  ...STEPS,
  { format: 2, name: 'clash', changes: [backfill(shrubs, 'slug', ({ name }) => name)] },
])

/** As release 1 writes one. */
function oldBackup() {
  const lines = Object.entries(OLD_ROWS).flatMap(([table, rows]) =>
    rows.map((row) => JSON.stringify({ table, row })),
  )
  const sum = new RunningChecksum()
  for (const line of lines) sum.add(line)
  const end = JSON.stringify({ end: { rows: lines.length, checksum: sum.value() } })
  return ['{"pleach_backup":1}', ...lines, end].map((line) => `${line}\n`)
}

async function backupOf(store, format) {
  const chunks = []
  await store.read((tx) => writeBackup(tx, format, (text) => void chunks.push(text)))
  return chunks
}

const restore = (store, format, chunks) =>
  restoreBackup(
    { store, format, clock: fakeClock(), modules: [], check: async () => undefined },
    () => chunks,
  )

/** A writer whose Nth write fails. */
function failingAt(nth, calls = { count: 0 }) {
  const fail = (tx, method) => (table, rows) =>
    ++calls.count === nth ? Promise.reject(new Error('The write failed')) : tx[method](table, rows)
  return (tx) => ({ ...tx, insert: fail(tx, 'insert'), update: fail(tx, 'update') })
}

/** The store, with the writer of its upgrade passed through `wrap`. */
function upgradingThrough(store, wrap) {
  const open = (schema) =>
    store.open({
      ...schema,
      migrate: schema.migrate && ((tx, from) => schema.migrate(wrap(tx), from)),
      async planUpgrade(reader, from) {
        const upgrade = await schema.planUpgrade(reader, from)
        return upgrade && { ...upgrade, run: (tx) => upgrade.run(wrap(tx)) }
      },
    })
  return new Proxy(store, { get: (_, name) => (name === 'open' ? open : store[name]?.bind(store)) })
}

for (const [name, newPlace] of Object.entries(PLACES)) {
  describe.skipIf(name === 'Postgres' && !POSTGRES)(`upgrading ${name}`, () => {
    async function oldPlace() {
      const connect = newPlace()
      await fillOldStore(connect())
      return connect
    }

    function open(connect, format = SECOND, onUpgrade?) {
      const store = connect()
      onTestFinished(() => store.close())
      return openStore(store, format, onUpgrade)
    }

    async function expectUpgraded(store) {
      expect(await rowsIn(store, SECOND)).toEqual(NEW_ROWS)
      await store.read(async (tx) => {
        const holly = [{ id: 5, colours: ['green'] }]
        expect(await shrubs.find(tx, { index: 'title', equal: ['holly'] })).toMatchObject(holly)
        expect(await shrubs.search(tx, { words: ['OLL'], limit: 9 })).toMatchObject(holly)
      })
      const twin = store.write((tx) => shrubs.update(tx, [{ id: 1, slug: 'north-green-box-2' }]))
      await expect(twin).rejects.toMatchObject({ kind: 'duplicate' })
    }

    test('a column, a JSON column, a backfilled unique column and a rename arrive live', async () => {
      const store = await open(await oldPlace())
      await expectUpgraded(store)

      const rows = await store.read((tx) => tx.find(shrubs.schema, { index: 'id' }))
      expect(rows.filter((row) => row.title)).toEqual([])
    })

    test('they arrive through an old backup too', async () => {
      const store = await open(newPlace())
      expect(await restore(store, SECOND, oldBackup())).toEqual({ rows: 4 })
      await expectUpgraded(store)
    })

    test('a new store records every step and runs none', async () => {
      const reports = []
      const store = await open(newPlace(), SECOND, (report) => reports.push(report))
      const recorded = await store.read((tx) => appliedSteps.find(tx, { index: 'id' }))

      expect(recorded.map((step) => step.name)).toEqual(STEPS.map((step) => `garden/${step.name}`))
      expect(await rowsIn(store, SECOND)).toEqual({ beds: [], shrubs: [], tallies: [] })
      expect(reports).toEqual([])
    })

    test('of several that start at once, one upgrades', async () => {
      const connect = await oldPlace()
      const reports = []
      const stores = await Promise.all(
        [1, 2, 3, 4].map(() => open(connect, SECOND, (report) => reports.push(report))),
      )
      for (const store of stores) await expectUpgraded(store)
      expect(reports).toMatchObject([{ from: 1, to: 2 }])
    })

    test('whichever write of the steps fails, format 1 stays whole', async () => {
      const calls = { count: 0 }
      await newRowsIn(upgradingThrough((await oldPlace())(), failingAt(0, calls)))
      expect(calls.count).toBeGreaterThan(4)

      const connect = await oldPlace()
      for (let nth = 1; nth <= calls.count; nth++) {
        const failing = upgradingThrough(connect(), failingAt(nth))
        await expect(newRowsIn(failing)).rejects.toThrow('The write failed')
        expect(await oldRowsIn(connect())).toEqual(OLD_ROWS)
      }
      expect(await newRowsIn(connect())).toEqual(NEW_ROWS)
    })

    test('rows that still clash after a backfill are named, and nothing is changed', async () => {
      const connect = await oldPlace()
      await expect(open(connect, CLASHING)).rejects.toThrow('Rows 1 and 2 of shrubs have the same')
      expect(await oldRowsIn(connect())).toEqual(OLD_ROWS)

      const empty = await open(newPlace(), CLASHING)
      await expect(restore(empty, CLASHING, oldBackup())).rejects.toThrow(/same|already exists/)
      expect(await rowsIn(empty, SECOND)).toEqual({ beds: [], shrubs: [], tallies: [] })
    })

    test.each(LATER_BUILDS)(
      'a step for %s that is added to format 2 later runs, and the earlier build is refused',
      async (_, later, rows) => {
        const connect = await oldPlace()
        const earlier = await open(connect)
        const backup = await backupOf(earlier, SECOND)
        const store = await open(connect, later)
        expect(await rowsIn(store, later)).toEqual(rows)

        const refusal = { kind: 'newer', message: expect.stringContaining('Upgrade pleach') }
        // In memory the two are one object.
        if (name !== 'memory') {
          const write = earlier.write((tx) => beds.insert(tx, [{ name: 'south' }]))
          await expect(write).rejects.toMatchObject(refusal)
          await expect(rowsIn(earlier, SECOND)).rejects.toMatchObject(refusal)
        }
        await expect(open(connect)).rejects.toMatchObject(refusal)
        expect(await rowsIn(await open(connect, later), later)).toEqual(rows)

        const restored = await open(newPlace(), later)
        await restore(restored, later, backup)
        expect(await rowsIn(restored, later)).toEqual(rows)
        const tooNew = restore(await open(newPlace()), SECOND, await backupOf(store, later))
        await expect(tooNew).rejects.toMatchObject({ code: 'invalid', message: refusal.message })
      },
    )

    test('a step of another branch is refused by its name', async () => {
      const connect = await oldPlace()
      await open(connect, gardenFormat([...STEPS, TALLER]))
      const other = gardenFormat([...STEPS, { ...TALLER, name: 'other' }])
      await expect(open(connect, other)).rejects.toThrow('step garden/taller, which this pleach')
    })

    test('a step of an earlier format that a store lacks is refused, and not run', async () => {
      const connect = await oldPlace()
      const third = [...STEPS, { ...TALLER, format: 3 }]
      await open(connect, gardenFormat(third, { version: 3 }))
      const amended = gardenFormat([...third, { ...TALLER, name: 'late' }], { version: 3 })
      await expect(open(connect, amended)).rejects.toThrow('lacks the migration step garden/late')
    })
  })
}

test.each([
  [[...STEPS, TALLER, TALLER], 'Two migration steps are named garden/taller'],
  [[{ ...TALLER, format: 3 }], 'Give it format 2'],
  [[{ ...TALLER, format: 1 }], 'Give it format 2'],
])('steps that cannot be told apart or placed are refused (%#)', (steps, message) => {
  expect(() => gardenFormat(steps)).toThrow(message)
})

describe("a host's wrapper for release 1", () => {
  const opening = (store, change) =>
    new Proxy(store, {
      get: (_, name) =>
        name === 'open' ? (schema) => store.open(change(schema)) : store[name]?.bind(store),
    })

  test('opens a store that was opened directly, though it passes on no revision', async () => {
    const connect = PLACES.SQLite()
    await fillOldStore(connect())
    await (await openStore(connect(), SECOND)).close()

    const wrapper = opening(connect(), ({ version, tables, migrate }) => ({
      version,
      tables,
      migrate,
    }))
    const store = await openStore(wrapper, SECOND)
    onTestFinished(() => store.close())
    expect(await rowsIn(store, SECOND)).toEqual(NEW_ROWS)
  })

  test('that copies the schema, perhaps to rename tables, is upgraded through migrate', async () => {
    const connect = PLACES.SQLite()
    await fillOldStore(connect())
    const plans = []
    const wrapper = opening(connect(), ({ ...copy }) => (plans.push(copy.planUpgrade), copy))

    const store = await openStore(wrapper, SECOND)
    onTestFinished(() => store.close())
    expect(await rowsIn(store, SECOND)).toEqual(NEW_ROWS)
    expect(plans.filter(Boolean)).toEqual([])
  })
})
