import { join } from 'node:path'
import Database from 'better-sqlite3'
import { describe, expect, test } from 'vitest'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { PostgresStore } from '../../src/adapters/stores/postgres/index.js'
import { SqliteStore } from '../../src/adapters/stores/sqlite/index.js'
import { defineCommand, openWorkspace } from '../../src/composition/index.js'
import { createHttpHandler } from '../../src/entry-points/http.js'
import { POSTGRES, tempPool, tempSchema } from '../support/postgres.js'
import {
  addTask,
  EVERY_STORE,
  heardWorkspace,
  holdStore,
  tasksOf,
} from '../support/transactions.js'
import { dump, refusalOf, tempFolder } from '../support/workspace.js'

const GIVEN_UP = { code: 'unavailable', error: expect.stringContaining('given up') }

/** A command of three steps, whose caller leaves as it begins. */
function stepsCommand(leave) {
  return defineCommand({
    name: 'steps',
    description: 'Touch the outside, and then write twice.',
    input: {},
    kind: 'outside',
    readOnly: false,
    async run(_, outside) {
      leave()
      await outside.write((scope) => addTask(scope, 'First'))
      await addTask(outside, 'Second')
      return outside.call('topic_wait', { topic_id: 1, wait: 50 })
    },
  })
}

describe.each(EVERY_STORE)('a signal on %s', (_, newStore) => {
  async function team() {
    const { workspace, store } = await heardWorkspace(newStore(), {
      commands: [stepsCommand(() => expect.unreachable())],
    })
    await workspace.call('actor_add', { name: 'bot', kind: 'agent' })
    const { id } = await addTask(workspace, 'Topic')
    await workspace.call('message_post', { topic_id: id, content: '@bot Hello' })

    const bot = workspace.as('bot')
    const writes = (signal) => [
      addTask(workspace, 'None', { signal }),
      workspace.call('steps', {}, { signal, once: 'key' }),
      workspace.call('actor_deactivate', { actor: 'bot' }, { signal }),
      workspace.transaction((tx) => addTask(tx, 'None'), { signal }),
      bot.call('creative_batch_service', { operations: [{ action: 'delete', id }] }, { signal }),
      bot.call(
        'meta_tool',
        { action: 'run', tool_name: 'creative_ready', arguments: { claim: true } },
        { signal },
      ),
    ]
    return { workspace, bot, store, id, writes, before: await dump(store) }
  }

  test('that has ended lets nothing be written, while reads and waits answer', async () => {
    const { workspace, bot, store, id, writes, before } = await team()
    const signal = AbortSignal.abort('Gone')
    for (const refusal of await Promise.all(writes(signal).map(refusalOf)))
      expect(refusal).toMatchObject({ ...GIVEN_UP, cause: 'Gone' })

    expect(await refusalOf(workspace.call('steps', {}, { signal }))).toMatchObject(GIVEN_UP)
    expect((await workspace.call('whoami', {}, { signal })).actor.name).toBe('owner')
    for (const wait of [0, 50])
      expect((await bot.call('task_next', { wait }, { signal })).task_id).toBeNull()
    const waited = await bot.call('topic_wait', { topic_id: id, wait: 50 }, { signal })
    expect(waited.newest_message_id).toBeNull()
    expect(await dump(store)).toEqual(before)
    expect((await bot.call('task_next')).task_id).not.toBeNull()
  })

  test('gives up calls that wait for the store, and they write nothing later', async () => {
    const { store, writes, before } = await team()
    const release = await holdStore(store)
    const leaving = new AbortController()
    const refusals = writes(leaving.signal).map(refusalOf)
    setImmediate(() => leaving.abort())

    for (const refusal of await Promise.all(refusals)) expect(refusal).toMatchObject(GIVEN_UP)
    await release()
    await store.write(async () => undefined)
    expect(await dump(store)).toEqual(before)
  })

  test('that ends in the body of a transaction rolls it back', async () => {
    const { workspace, store, before } = await team()
    const leaving = new AbortController()
    const body = (tx) => addTask(tx, 'None').then(() => leaving.abort())
    const refusal = await refusalOf(workspace.transaction(body, { signal: leaving.signal }))
    expect(refusal).toMatchObject(GIVEN_UP)
    expect(await dump(store)).toEqual(before)
  })
})

test.skipIf(!POSTGRES)(
  'reads and waits leave a full pool, which gets its connection back',
  async () => {
    const pool = tempPool({ max: 1 })
    const { workspace } = await heardWorkspace(new PostgresStore({ pool, schema: tempSchema() }))
    const taken = await pool.connect()
    const leaving = new AbortController()
    const { signal } = leaving
    const read = refusalOf(workspace.call('whoami', {}, { signal }))
    const wait = workspace.call('topic_wait', { topic_id: 1, wait: 50 }, { signal })
    leaving.abort()

    expect(await read).toMatchObject(GIVEN_UP)
    expect((await wait).newest_message_id).toBeNull()
    taken.release()
    await workspace.close()
    expect([pool.totalCount, pool.idleCount, pool.waitingCount]).toEqual([1, 1, 0])
  },
)

test("a write leaves the wait for SQLite's lock, and holds up no close", async () => {
  const path = join(tempFolder(), 'store.db')
  const workspace = await openWorkspace({ store: new SqliteStore({ path }) })
  const other = new Database(path).exec('BEGIN IMMEDIATE')
  const leaving = new AbortController()
  const refusal = refusalOf(addTask(workspace, 'None', { signal: leaving.signal }))
  setImmediate(() => leaving.abort())

  expect(await refusal).toMatchObject(GIVEN_UP)
  await workspace.close()
  other.close()
})

test('an outside command that has begun runs to its end, and its once key is settled', async () => {
  const leaving = new AbortController()
  const commands = [stepsCommand(() => leaving.abort())]
  const { workspace } = await heardWorkspace(new MemoryStore(), { commands })
  const answer = await workspace.call('steps', {}, { signal: leaving.signal, once: 'key' })

  expect(await workspace.call('steps', {}, { once: 'key' })).toEqual(answer)
  expect(await tasksOf(workspace)).toEqual(['First', 'Second'])
})

test('a server finishes a command whose client hangs up, and writes while it closes', async () => {
  const leaving = new AbortController()
  const commands = [stepsCommand(() => leaving.abort())]
  const { workspace } = await heardWorkspace(new MemoryStore(), { commands })
  const authenticate = async () => ({ workspace, actor: 'owner' })
  const handle = createHttpHandler({ authenticate, closing: AbortSignal.abort() })
  const post = (name, args, signal?) =>
    handle(
      new Request(`http://localhost/api/${name}`, {
        method: 'POST',
        headers: { 'Content-Type': 'application/json' },
        body: JSON.stringify(args),
        signal,
      }),
    )

  await post('steps', {}, leaving.signal)
  await post('creative_create_service', { description: 'Left' }, leaving.signal)
  await post('creative_create_service', { description: 'Third' })
  expect(await tasksOf(workspace)).toEqual(['First', 'Second', 'Third'])
})
