import {
  copyFileSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, onTestFinished, test, vi } from 'vitest'
import { SqliteStore } from '../../src/adapters/stores/sqlite/index.js'
import { SCHEMA as PRODUCT } from '../../src/domain/workspace/catalog.js'
import { allRows, note, NOTES, SCHEMA, seed } from '../../src/testing/store/fixtures.js'
import { tempFolder } from '../support/workspace.js'

const newPath = () => join(tempFolder(), 'store.db')

async function opened(options, schema = SCHEMA) {
  const store = new SqliteStore(options)
  onTestFinished(() => store.close())
  await store.open(schema)
  return store
}

function hostDatabase(path = ':memory:', options = {}) {
  const database = new Sqlite(path, options)
  onTestFinished(() => void database.close())
  return database
}

const OTHERS = 'CREATE TABLE notes (text); INSERT INTO notes VALUES (1)'

test.each([
  ['a text file', (path) => writeFileSync(path, 'Not a database.\n'.repeat(99))],
  ['a short text file', (path) => writeFileSync(path, 'hello')],
  ['a file of one byte', (path) => writeFileSync(path, '1')],
  ["another program's database", (path) => new Sqlite(path).exec(OTHERS).close()],
  [
    "another program's WAL database",
    (path) => new Sqlite(path).exec(`PRAGMA journal_mode = WAL; ${OTHERS}`).close(),
  ],
])('%s is refused and left as it was', async (_, make) => {
  const path = newPath()
  make(path)
  const before = readFileSync(path)

  await expect(opened({ path })).rejects.toMatchObject({
    kind: 'foreign',
    message: expect.stringContaining(path),
  })
  expect(readFileSync(path).equals(before)).toBe(true)
  expect(readdirSync(dirname(path))).toEqual(['store.db'])
})

test.each(['its path', 'a link'])(
  'a database that another program left with an unfinished log is not checkpointed through %s',
  async (way) => {
    const [live, path, link] = [newPath(), newPath(), newPath()]
    symlinkSync(path, link)
    hostDatabase(live).exec(`PRAGMA journal_mode = WAL; ${OTHERS}`)
    for (const suffix of ['', '-wal']) copyFileSync(live + suffix, path + suffix)

    await expect(opened({ path: way === 'a link' ? link : path })).rejects.toMatchObject({
      kind: 'foreign',
    })
    for (const suffix of ['', '-wal']) {
      expect(readFileSync(path + suffix).equals(readFileSync(live + suffix))).toBe(true)
    }
  },
)

test('a file of a newer version keeps every byte', async () => {
  const path = newPath()
  await (await opened({ path }, { ...SCHEMA, version: 2 })).close()
  const before = readFileSync(path)

  await expect(opened({ path })).rejects.toMatchObject({ kind: 'newer' })
  expect(readFileSync(path).equals(before)).toBe(true)
})

test('a path that cannot be a file is unavailable', async () => {
  const file = newPath()
  writeFileSync(file, '')
  for (const path of [dirname(file), join(file, 'store.db')]) {
    await expect(opened({ path })).rejects.toMatchObject({ kind: 'unavailable' })
  }
})

test('a path that the driver would trim is refused, and no file is made', async () => {
  const file = newPath()
  for (const path of ['', ' ', `${file} `])
    await expect(opened({ path })).rejects.toThrow(/empty or has a space/)
  expect(readdirSync(dirname(file))).toEqual([])
})

test('the log shrinks again after a large write', async () => {
  const path = newPath()
  const blobs = { name: 'blobs', columns: { bytes: 'bytes' }, indexes: {} }
  const store = await opened({ path }, { version: 1, tables: [blobs] })
  for (const size of [10 * 2 ** 20, 1]) await seed(store, blobs, [{ bytes: new Uint8Array(size) }])
  expect(statSync(`${path}-wal`).size).toBeLessThanOrEqual(8 * 2 ** 20)
})

test("a host's database stays open, with its own tables and journal mode", async () => {
  const database = hostDatabase(newPath()).exec(OTHERS)
  const store = await opened({ database })
  await seed(store, NOTES, [note('ours')])
  await store.close()

  expect(database.prepare('SELECT * FROM notes').all()).toEqual([{ text: 1 }])
  expect(database.pragma('journal_mode', { simple: true })).toBe('delete')
})

test("a host's open transaction is neither joined nor ended", async () => {
  const database = hostDatabase()
  const store = await opened({ database })
  database.exec('BEGIN')

  await expect(seed(store, NOTES, [note('a')])).rejects.toMatchObject({ kind: 'unavailable' })
  expect(database.inTransaction).toBe(true)
})

test("a host's UTF-16 database is refused, since its text would sort differently", async () => {
  const database = hostDatabase().exec(`PRAGMA encoding = 'UTF-16le'; ${OTHERS}`)
  await expect(opened({ database })).rejects.toMatchObject({ kind: 'foreign' })
})

test('a store that waits for the write lock still reads, and lets the holder finish', async () => {
  const path = newPath()
  const [holder, waiter] = [await opened({ path }), await opened({ path })]
  let waiting: Promise<unknown> | undefined
  await holder.write(async (tx) => {
    await tx.insert(NOTES, [note('first')])
    waiting = seed(waiter, NOTES, [note('second')])
    await new Promise((resolve) => setImmediate(resolve))
    expect(await allRows(waiter, NOTES)).toEqual([])
  })

  await waiting
  expect((await allRows(holder, NOTES)).map((row) => row.text)).toEqual(['first', 'second'])
})

test('a file is in WAL mode and syncs every commit, also when it is opened again', async () => {
  const path = newPath()
  await (await opened({ path })).close()
  const pragma = vi.spyOn(Sqlite.prototype, 'pragma')
  onTestFinished(() => pragma.mockRestore())
  await opened({ path })

  const database = pragma.mock.contexts.at(-1)
  expect(database.pragma('journal_mode', { simple: true })).toBe('wal')
  expect(database.pragma('synchronous', { simple: true })).toBe(2)
})

/** Gives the steps of the plan for the statement that a read runs. */
async function planner(schema) {
  let statement
  const verbose = (sql) => sql.startsWith('SELECT') && (statement = sql)
  const database = hostDatabase(':memory:', { verbose })
  const store = await opened({ database }, schema)
  return async (read) => {
    await store.read(read)
    const steps = database.prepare(`EXPLAIN QUERY PLAN ${statement}`).all()
    return steps
      .map((step) => step.detail)
      .filter((step) => !/json_each|LIST SUBQUERY|BLOOM/.test(step))
  }
}

test("every index of the product is searched by all of a query's keys, and nothing is sorted", async () => {
  const planOf = await planner(PRODUCT)
  for (const table of PRODUCT.tables) {
    for (const [index, { columns, unique, sparse }] of Object.entries({
      id: { columns: [] },
      ...table.indexes,
    })) {
      // A whole unique key leaves one row, so there is nothing for a keyset to narrow.
      // A sparse index lacks rows, so it only serves a query that gives its first key.
      for (
        let length = sparse ? 1 : 0;
        length <= columns.length - Number(unique ?? false);
        length++
      ) {
        for (const [key, descending] of [
          [1, false],
          [1, true],
          [[1, 2], false],
          [[1, 2], true],
        ]) {
          const query = { index, equal: Array(length).fill(key), gt: [1], descending, limit: 5 }
          const seek = new RegExp(`^SEARCH .*\\((\\w+=\\? AND ){${length}}\\w+>\\?\\)$`)
          expect(
            await planOf((tx) => tx.find(table, query)),
            `${table.name} ${JSON.stringify(query)}`,
          ).toEqual([expect.stringMatching(seek)])
        }
      }
    }
    expect(await planOf((tx) => tx.get(table, [2, 1]))).toEqual([
      expect.stringMatching(/\(rowid=\?\)$/),
    ])
  }
})

test.each(['fox', 'qz', '日本', '猫', '#1'])(
  'a search for %s goes from the index to the rows, and sorts nothing',
  async (word) => {
    const planOf = await planner(SCHEMA)
    const search = { words: [word], after: 9, descending: true, limit: 5 }
    expect(await planOf((tx) => tx.search(NOTES, search))).toEqual([
      expect.stringMatching(/grams VIRTUAL TABLE INDEX \d+:M\d*</),
      expect.stringMatching(/^SEARCH .*\(rowid=\?\)$/),
    ])
  },
)
