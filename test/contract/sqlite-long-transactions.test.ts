import { copyFileSync, existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test, vi } from 'vitest'
import { SqliteStore } from '../../src/adapters/stores/sqlite/index.js'
import { defineTable, text } from '../../src/domain/core/index.js'
import { handlerClient } from '../support/server.js'
import { tempFolder, testWorkspace } from '../support/workspace.js'

const notes = defineTable('notes', { columns: { text }, searchable: 'text' })
const newPath = () => join(tempFolder(), 'pleach.db')

async function opened(options) {
  const store = new SqliteStore(options)
  await store.open({ version: 1, tables: [notes.schema] })
  onTestFinished(() => store.close())
  await store.write((tx) => notes.insert(tx, [{ text: 'old' }]))
  return store
}

/** From now on, every store call seems to have taken a tenth of a second. */
function slowDown() {
  let now = process.uptime()
  const spy = vi.spyOn(process, 'uptime').mockImplementation(() => (now += 0.1))
  onTestFinished(() => spy.mockRestore())
}

const texts = async (tx) => (await notes.find(tx, { index: 'id' })).map((row) => row.text)
const nextTurn = (work) => new Promise((resolve) => setImmediate(() => resolve(work())))

test.each(['read', 'write'])(
  'a long %s lets other reads through, which see what is committed',
  async (kind) => {
    const store = await opened({ path: newPath() })
    slowDown()
    const order = []
    let reading: Promise<unknown> | undefined
    await store[kind](async (tx) => {
      if (kind === 'write') await notes.insert(tx, [{ text: 'old and new' }])
      reading = nextTurn(async () => {
        const found = await store.read((other) => notes.search(other, { words: ['old'], limit: 9 }))
        order.push(found.length)
      })
      for (let call = 0; call < 10; call++) await texts(tx)
      order.push('end')
    })
    await reading
    expect(order).toEqual([1, 'end'])
  },
)

test('the health check answers during an import', async () => {
  const workspace = await testWorkspace({ store: new SqliteStore({ path: newPath() }) })
  const client = handlerClient({ workspace })
  slowDown()
  const order = []
  let probing: Promise<unknown> | undefined
  const onProgress = () => {
    probing ??= nextTurn(async () => order.push((await client.get('/healthz')).status))
  }
  const markdown = '- [ ] Task\n'.repeat(4001)
  await workspace.call('creative_import_service', { markdown, parent_id: 0 }, { onProgress })
  order.push('imported')
  await probing
  expect(order).toEqual([200, 'imported'])
})

test('closing waits for a read that came during a write, and still folds the log', async () => {
  const path = newPath()
  const store = await opened({ path })
  slowDown()
  let reading: Promise<unknown> | undefined
  await store.write(async (tx) => {
    await notes.insert(tx, [{ text: 'new' }])
    reading = store.read(async (other) => [
      await texts(other),
      await texts(other),
      await texts(other),
    ])
  })
  await store.close()
  expect(await reading).toEqual([['old'], ['old'], ['old']])
  expect(existsSync(`${path}-wal`)).toBe(false)
})

test('a read during a write is refused once the file is gone, and makes no new one', async () => {
  const path = newPath()
  const store = await opened({ path })
  let reading: Promise<unknown> | undefined
  const writing = store.write(async (tx) => {
    await notes.insert(tx, [{ text: 'new' }])
    rmSync(path)
    reading = store.read(texts).catch((error) => error)
  })
  await expect(writing).rejects.toMatchObject({ kind: 'unavailable' })
  expect(await reading).toMatchObject({ kind: 'unavailable' })
  expect(existsSync(path)).toBe(false)
})

test('a read on the second connection that finds the log gone saves it, and tells the watchers', async () => {
  const path = newPath()
  const store = await opened({ path })
  let reads: Promise<PromiseSettledResult<unknown>[]> | undefined
  const writing = store.write(async () => {
    reads = Promise.allSettled([
      store.read(() => writing.then(() => rmSync(`${path}-wal`))),
      store.read(texts),
    ])
  })
  const listener = vi.fn<() => void>()
  store.watch(['notes'], listener)
  await writing
  expect((await reads)?.[1]).toMatchObject({ reason: { kind: 'unavailable' } })

  const copy = newPath()
  copyFileSync(path, copy)
  expect(await (await opened({ path: copy })).read(texts)).toEqual(['old', 'old'])
  await vi.waitFor(() => expect(listener).toHaveBeenCalled())
})

test("a transaction on a host's database never lets the host's code in", async () => {
  const database = new Database(newPath())
  onTestFinished(() => void database.close())
  const store = await opened({ database })
  slowDown()
  const sawTransaction = nextTurn(() => database.inTransaction)
  await store.write(async (tx) => {
    for (let call = 0; call < 10; call++) await notes.insert(tx, [{ text: 'new' }])
  })
  expect(await sawTransaction).toBe(false)
})

test("a long write never holds the lock against a host's connection to its own tables in the file", async () => {
  const path = newPath()
  const store = await opened({ path })
  const database = new Database(path, { timeout: 0 })
  onTestFinished(() => void database.close())
  database.exec('CREATE TABLE visits (at INTEGER)')
  slowDown()
  const visit = nextTurn(async () => database.prepare('INSERT INTO visits VALUES (1)').run())
  await store.write(async (tx) => {
    for (let call = 0; call < 10; call++) await notes.insert(tx, [{ text: 'new' }])
  })
  expect(await visit).toMatchObject({ changes: 1 })
})
