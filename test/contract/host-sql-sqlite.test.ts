import { AsyncLocalStorage } from 'node:async_hooks'
import { join } from 'node:path'
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import Database from 'better-sqlite3'
import { describe, expect, onTestFinished, test } from 'vitest'
import { sqliteDatabase, SqliteStore } from '../../src/adapters/stores/sqlite/index.js'
import { defineCommand } from '../../src/composition/index.js'
import { addTask, heardWorkspace, tasksOf } from '../support/transactions.js'
import { refusalOf, tempFolder } from '../support/workspace.js'

const CREATE = 'creative_create_service'

const insert = (database, number) => database.prepare('INSERT INTO tickets VALUES (?)').run(number)

const ticket = defineCommand({
  name: 'ticket',
  description: 'Add ticket 7.',
  input: {},
  kind: 'write',
  run: async (_, scope) => insert(sqliteDatabase(scope), 7).changes,
})

function connect(path) {
  const database = new Database(path)
  database.pragma('journal_mode = WAL')
  onTestFinished(() => void database.close())
  return database
}

async function hostOn(opener, options = {}) {
  const path = join(tempFolder(), 'app.db')
  const database = opener === 'the host' ? connect(path) : undefined
  const store = new SqliteStore(database ? { database } : { path })
  const { workspace, heard } = await heardWorkspace(store, { commands: [ticket], ...options })
  const other = connect(path).exec('CREATE TABLE tickets (number INTEGER PRIMARY KEY)')
  const saved = async () => [
    ...other.prepare('SELECT number FROM tickets').pluck().all(),
    ...(await tasksOf(workspace)),
  ]
  return { workspace, heard, database, other, saved }
}

describe.each(['pleach', 'the host'])("the host's SQL on a file that %s opened", (opener) => {
  test('commits and rolls back with the calls, and its errors come back as they are', async () => {
    const { workspace, saved } = await hostOn(opener)
    const file = (title) =>
      workspace.transaction(async (tx) => {
        await addTask(tx, title)
        insert(sqliteDatabase(tx), 1)
      })

    await file('First')
    await expect(file('Second')).rejects.toMatchObject({ code: 'SQLITE_CONSTRAINT_PRIMARYKEY' })
    expect(await saved()).toEqual([1, 'First'])
  })

  test('runs in a write command, and may fail and be caught', async () => {
    const { workspace, saved, heard } = await hostOn(opener)
    await workspace.transaction(async (tx) => {
      await tx.call('ticket')
      expect(() => insert(sqliteDatabase(tx), 7)).toThrow('UNIQUE')
      await addTask(tx, 'Task')
    })
    expect([await saved(), heard]).toEqual([
      [7, 'Task'],
      ['ticket', CREATE],
    ])
  })

  test.each([
    ['ROLLBACK', []],
    ['ROLLBACK; BEGIN', []],
    ['INSERT OR ROLLBACK INTO tickets VALUES (1), (1)', []],
    ['COMMIT', ['Before']],
  ])('that ends the transaction by %s lets nothing more be written', async (statement, kept) => {
    const { workspace, saved } = await hostOn(opener)
    const refusal = await refusalOf(
      workspace.transaction(async (tx) => {
        await addTask(tx, 'Before')
        const run = async () => sqliteDatabase(tx).exec(statement)
        await run().catch(() => undefined)
        await addTask(tx, 'After').catch(() => undefined)
      }),
    )
    expect(refusal.error).toContain('ended the transaction')
    expect(await saved()).toEqual(kept)
  })
})

describe("pleach's calls within the host's transaction on SQLite", () => {
  const add = (workspace, within, title) =>
    workspace.transaction((tx) => addTask(tx, title), { within })

  test('are kept and told only if the host commits them', async () => {
    const { workspace, database, saved, heard } = await hostOn('the host')
    database.exec('BEGIN')
    await add(workspace, database, 'Undone')
    database.exec('ROLLBACK; BEGIN; SAVEPOINT mine')
    await add(workspace, database, 'Rewound')
    database.exec('ROLLBACK TO mine')
    insert(database, 1)
    const failing = (tx) => addTask(tx, 'Failed').then(() => tx.call('creative_detail', { id: 99 }))
    await refusalOf(workspace.transaction(failing, { within: database }))
    await add(workspace, database, 'Kept')
    expect(heard).toEqual([])
    database.exec('COMMIT')

    expect(await saved()).toEqual([1, 'Kept'])
    await workspace.close()
    expect(heard).toEqual([CREATE])
  })

  test('are told in the order in which they were made, each in its own context', async () => {
    const told = []
    const context = new AsyncLocalStorage()
    const onChange = () => void told.push(context.getStore())
    const { workspace, database } = await hostOn('the host', { onChange })
    database.exec('BEGIN')
    for (const title of ['First', 'Second', 'Third']) {
      await sleep(20)
      await context.run(title, () => add(workspace, database, title))
    }
    database.exec('COMMIT')
    await expect.poll(() => told, { timeout: 30_000 }).toEqual(['First', 'Second', 'Third'])
  })

  test("wait for another process's write, and refuse a snapshot from before it", async () => {
    const { workspace, database, other, saved } = await hostOn('the host')
    other.exec('BEGIN IMMEDIATE; INSERT INTO tickets VALUES (1)')
    database.exec('BEGIN')
    const waiting = add(workspace, database, 'Waited')
    setImmediate(() => other.exec('COMMIT'))
    await waiting

    database.exec('COMMIT; BEGIN; SELECT * FROM tickets')
    insert(other, 2)
    expect((await refusalOf(add(workspace, database, 'Stale'))).error).toContain('BEGIN IMMEDIATE')
    database.exec('ROLLBACK')
    expect(await saved()).toEqual([1, 2, 'Waited'])
  })

  test('are refused with no transaction open, and on another connection', async () => {
    const { workspace, database, other } = await hostOn('the host')
    expect((await refusalOf(add(workspace, database, 'None'))).error).toContain('No transaction')
    expect((await refusalOf(add(workspace, other, 'None'))).error).toContain('was opened on')
  })
})

describe("the host's database is free once a call has answered", () => {
  async function hostInMemory() {
    const database = new Database(':memory:')
    const { workspace } = await heardWorkspace(new SqliteStore({ database }))
    return { workspace, database }
  }

  test('also from the call after which the events are tidied', async () => {
    const { workspace, database } = await hostInMemory()
    database.exec("UPDATE sqlite_sequence SET seq = 995 WHERE name LIKE '%pending_events'")
    for (let count = 0; count < 10; count++) {
      await addTask(workspace, 'Task')
      database.exec('BEGIN; COMMIT')
    }
    await workspace.close()
    expect(database.prepare('SELECT count(*) FROM pleach_event_log').pluck().get()).toBeGreaterThan(
      9,
    )
  })

  test('also while a reader waits for its events', async () => {
    const { workspace, database } = await hostInMemory()
    const next = workspace.events().next()
    await nextTurn()
    await addTask(workspace, 'Task')
    database.exec('BEGIN; COMMIT')
    expect((await next).value.type).toBe('creative.created')
  })
})
