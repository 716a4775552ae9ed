import { once } from 'node:events'
import pg from 'pg'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { PostgresStore } from '../../src/adapters/stores/postgres/index.js'
import { defineCommand, openWorkspace } from '../../src/composition/index.js'
import { POSTGRES, sql, tempPool, tempSchema } from '../support/postgres.js'
import { addTask, messageTexts } from '../support/program.js'
import { tempFolder } from '../support/workspace.js'

const notes = { name: 'notes', columns: { count: 'integer' }, indexes: {} }
const V1 = { version: 1, tables: [notes] }

async function open(options, schema = V1) {
  const store = new PostgresStore(options.pool ? options : { url: POSTGRES, ...options })
  await store.open(schema)
  onTestFinished(() => store.close())
  return store
}

async function workspaceOn(options, commands = []) {
  const workspace = await openWorkspace({ store: new PostgresStore(options), commands })
  onTestFinished(() => workspace.close())
  return workspace
}

function signal() {
  let resolve
  const promise = new Promise((done) => (resolve = done))
  return { promise, resolve }
}

const add = (store) => store.write((tx) => tx.insert(notes, [{ count: 7 }]))
const all = (store) => store.read((tx) => tx.find(notes, { index: 'id' }))
const relations = (schema) =>
  sql(
    `SELECT relname, relnatts, xmin::text FROM pg_class
     WHERE relnamespace = to_regnamespace($1) ORDER BY 1`,
    [schema],
  )

describe.skipIf(!POSTGRES)('a schema that is not for this release', () => {
  test('a newer one is refused untouched, also by a store that was open already', async () => {
    const schema = tempSchema()
    const early = await open({ schema })
    await open({ schema }, { ...V1, version: 2 })
    const before = await relations(schema)

    const wider = { version: 1, tables: [notes, { ...notes, name: 'more' }] }
    await expect(open({ schema }, wider)).rejects.toMatchObject({ kind: 'newer' })
    await expect(add(early)).rejects.toMatchObject({ kind: 'newer' })
    expect(await relations(schema)).toEqual(before)
    expect(await sql(`SELECT version FROM ${schema}._pleach`)).toEqual([{ version: 2 }])
  })

  test.each([
    'invoices (id int)',
    '_pleach (id int)',
    '_pleach (id int, version int, fingerprint text)',
  ])('one with only the table %s is refused untouched', async (table) => {
    const schema = tempSchema()
    await sql(`CREATE SCHEMA ${schema}; CREATE TABLE ${schema}.${table}`)
    const before = await relations(schema)
    await expect(open({ schema })).rejects.toMatchObject({ kind: 'foreign' })
    expect(await relations(schema)).toEqual(before)
  })
})

describe.skipIf(!POSTGRES)('options', () => {
  test("a host's pool stays open, with its own parsers and settings", async () => {
    const pool = tempPool({ max: 1, types: { getTypeParser: () => (text) => `host ${text}` } })
    const store = await open({ pool, schema: tempSchema() })
    await add(store)
    expect(await all(store)).toEqual([{ id: 1, count: 7 }])
    await store.close()

    const { rows } = await pool.query("SELECT 1::bigint AS n, current_setting('enable_sort') AS s")
    expect(rows).toEqual([{ n: 'host 1', s: 'host on' }])
    expect(pg.types.getTypeParser(20)('1')).toBe('1')
  })

  test('a pool with no free connection is named as the cause', async () => {
    const pool = tempPool({ max: 1 })
    const store = await open({ pool, schema: tempSchema() })
    const held = await pool.connect()
    pool.options.connectionTimeoutMillis = 1
    await expect(all(store).finally(() => held.release())).rejects.toThrow(/pool stayed busy/)
  })

  test("schema wins over the URL's, and may hold any character", async () => {
    const unused = tempSchema()
    const schema = `${unused} "Ö'.\\$1`
    onTestFinished(async () => {
      await sql(`DROP SCHEMA ${pg.escapeIdentifier(schema)} CASCADE`)
    })
    const url = new URL(POSTGRES)
    url.searchParams.set('schema', unused)
    await add(await open({ url: url.href, schema }))

    expect(await sql(`SELECT count FROM ${pg.escapeIdentifier(schema)}.notes`)).toHaveLength(1)
    expect(await relations(unused)).toEqual([])
  })

  test.each([
    [{ schema: '' }, /1 to 63 bytes/],
    [{ schema: 'ö'.repeat(32) }, /1 to 63 bytes/],
    [{ schema: 'pg_mine' }, /pg_/],
    [{ pollMs: 0 }, /pollMs/],
    [{ pollMs: NaN }, /pollMs/],
    [{ pollMs: Infinity }, /pollMs/],
  ])('%o is refused', async (options, message) => {
    await expect(open(options)).rejects.toThrow(message)
  })

  test('with migrate off, only a store that needs no change opens', async () => {
    const schema = tempSchema()
    await expect(open({ schema, migrate: false })).rejects.toThrow(/migrate is off/)
    expect(await relations(schema)).toEqual([])

    await open({ schema })
    expect(await add(await open({ schema, migrate: false }))).toEqual([1])
    const next = { ...V1, version: 2 }
    await expect(open({ schema, migrate: false }, next)).rejects.toThrow(/migrate is off/)
  })

  test('a watch outlasts a certificate file that is missing for a moment', async () => {
    const pool = tempPool()
    const store = await open({ pool, schema: tempSchema() })
    const listener = vi.fn<() => void>()
    const url = new URL(POSTGRES)
    url.searchParams.set('sslrootcert', `${tempFolder()}/none.pem`)

    pool.options.connectionString = url.href
    store.watch(['notes'], listener)
    pool.options.connectionString = POSTGRES
    await vi.waitFor(() => expect(listener).toHaveBeenCalled(), 60_000)
  })

  test('with pollMs, a watcher learns of a change that sent no notice', async () => {
    const schema = tempSchema()
    const store = await open({ schema, pollMs: 10 })
    const listener = vi.fn<() => void>()
    store.watch(['notes'], listener)
    await sql(`INSERT INTO ${schema}.notes VALUES (1, 7)`)
    listener.mockClear()
    await vi.waitUntil(() => listener.mock.calls.length > 2, 60_000)
    expect(await all(store)).toEqual([{ id: 1, count: 7 }])
  })
})

describe.skipIf(!POSTGRES)('writes at the same time', () => {
  test('a post does not wait for an open write to another topic', async () => {
    const [hasPosted, mayCommit] = [signal(), signal()]
    const slowPost = defineCommand({
      name: 'slow_post',
      description: 'Post, and hold the transaction open.',
      input: {},
      kind: 'write',
      async run(_, scope) {
        await scope.call('topic_message_create', { topic_id: first, content: 'slow' })
        hasPosted.resolve()
        await mayCommit.promise
      },
    })
    const workspace = await workspaceOn({ url: POSTGRES, schema: tempSchema() }, [slowPost])
    const parent_id = await addTask(workspace)
    const first = await addTask(workspace, 'First', { parent_id })
    const second = await addTask(workspace, 'Second', { parent_id })

    const slow = workspace.call('slow_post', {})
    await hasPosted.promise
    await workspace.call('topic_message_create', { topic_id: second, content: 'quick' })
    expect(await messageTexts(workspace, first)).toEqual([])
    mayCommit.resolve()
    await slow
    expect(await messageTexts(workspace, first)).toEqual(['slow'])
    expect(await messageTexts(workspace, second)).toEqual(['quick'])
  })

  test('a write runs alone after two losses, and for the next second after one', async () => {
    const schema = tempSchema()
    const store = await open({ schema })
    await add(store)
    const now = vi.spyOn(performance, 'now').mockReturnValue(0)
    const lossesUntilAlone = async () => {
      const held = `SELECT FROM pg_locks WHERE relation = $1::regclass AND mode = 'ShareRowExclusiveLock'`
      let losses = 0
      await store.write(async (tx) => {
        if ((await sql(held, [`${schema}._pleach`])).length === 0) {
          losses += 1
          await sql(`UPDATE ${schema}.notes SET count = count + 1`)
        }
        await tx.update(notes, [{ id: 1, count: 0 }])
      })
      return losses
    }

    expect(await lossesUntilAlone()).toBe(2)
    now.mockReturnValue(999)
    expect(await lossesUntilAlone()).toBe(1)
    now.mockReturnValue(1999)
    expect(await lossesUntilAlone()).toBe(2)
  })

  test('a conflict is run again even when the body wraps the error', async () => {
    const store = await open({ schema: tempSchema() })
    await add(store)
    const increment = () =>
      store.write(async (tx) => {
        const [{ count }] = await tx.get(notes, [1])
        await tx.update(notes, [{ id: 1, count: count + 1 }]).catch((cause) => {
          throw new Error('Step 2 failed', { cause })
        })
      })
    await Promise.all(Array.from({ length: 20 }, increment))
    expect(await all(store)).toEqual([{ id: 1, count: 27 }])
  })
})

describe.skipIf(!POSTGRES)('the connection of a transaction', () => {
  /** A store on a pool of one, with that connection. */
  async function openOnClient(schema = tempSchema(), layout = V1) {
    const pool = tempPool({ max: 1 })
    const connected = once(pool, 'connect')
    const store = await open({ pool, schema }, layout)
    const [client] = await connected
    return { store, client }
  }

  test('loses its locks when its process stands still, and the call says so', async () => {
    const schema = tempSchema()
    const { store, client } = await openOnClient(schema)
    const other = await open({ schema })
    await add(other)

    const frozen = store.write(async (tx) => {
      await tx.update(notes, [{ id: 1, count: 8 }])
      const { rows } = await client.query('SHOW idle_in_transaction_session_timeout')
      expect(rows).toEqual([{ idle_in_transaction_session_timeout: '1min' }])
      const ended = once(client, 'error')
      await client.query('SET LOCAL idle_in_transaction_session_timeout = 1')
      await other.write((rival) => rival.update(notes, [{ id: 1, count: 9 }]))
      await ended
    })
    await expect(frozen).rejects.toMatchObject({
      kind: 'unavailable',
      message: expect.stringContaining('stood still'),
    })
    expect(await all(store)).toEqual([{ id: 1, count: 9 }])
  })

  test.each(['read', 'write'])('is kept alive during a slow %s, and no longer', async (kind) => {
    const { store, client } = await openOnClient()
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
    onTestFinished(() => void vi.useRealTimers())

    await store[kind](async () => {
      const query = vi.spyOn(client, 'query')
      await vi.advanceTimersByTimeAsync(10_000)
      expect(query).toHaveBeenCalledOnce()
    })
    expect(vi.getTimerCount()).toBe(0)
  })

  test('takes no more statements from a call that a failed body left running', async () => {
    const pairs = { name: 'pairs', columns: { a: 'integer', b: 'integer' }, indexes: {} }
    const { store } = await openOnClient(tempSchema(), { version: 1, tables: [pairs] })
    const rows = [1, 2].map((id) => ({ id, a: 0, b: 0 }))
    await store.write((tx) => tx.insert(pairs, rows))

    let left: Promise<unknown> | undefined
    const failed = store.write(async (tx) => {
      const changes = [
        { id: 1, a: 1 },
        { id: 2, b: 1 },
      ]
      left = tx.update(pairs, changes).catch(() => undefined)
      throw new Error('Refused')
    })
    await expect(failed).rejects.toThrow('Refused')
    await left
    expect(await store.read((tx) => tx.get(pairs, [1, 2]))).toEqual(rows)
  })

  test('is given one statement at a time, unless its pool has pipeline on', async () => {
    const { store, client } = await openOnClient()
    await store.read(async (tx) => {
      const query = vi.spyOn(client, 'query')
      const unanswered = []
      query.mockImplementation(function (...args) {
        unanswered.push(
          query.mock.settledResults.filter(({ type }) => type === 'incomplete').length,
        )
        return pg.Client.prototype.query.apply(this, args)
      })
      await Promise.all([1, 2, 3].map((id) => tx.get(notes, [id])))
      expect(unanswered).toEqual([1, 1, 1])
    })
  })
})

describe.skipIf(!POSTGRES)('on tables that were never analysed', () => {
  test.each([
    ['topic_messages', (topic_ids) => ({ topic_ids, limit: 2 }), 'messages', 'ix_messages_topic_'],
    ['creative_ready', () => ({}), 'creatives', 'ix_creatives_work_'],
  ])('%s reads through its index, and scans no table', async (name, argsFor, table, index) => {
    const pool = tempPool({ max: 1 })
    const workspace = await workspaceOn({ pool, schema: tempSchema() })
    const topic_id = await addTask(workspace)
    for (let at = 0; at < 5; at++) {
      await addTask(workspace)
      await workspace.call('topic_message_create', { topic_id, content: 'Hello' })
    }

    const client = await pool.connect()
    const query = client.query.bind(client)
    const plans = []
    client.query = async (config) => {
      if (config.text.startsWith('SELECT')) {
        const { rows } = await query(`EXPLAIN ${config.text}`, config.values)
        plans.push({ text: config.text, plan: rows.map((row) => row['QUERY PLAN']).join('\n') })
      }
      return query(config)
    }
    client.release()
    await workspace.call(name, argsFor(topic_id))

    const pages = plans.filter(({ text }) => text.includes(`."${table}"`) && text.includes('LIMIT'))
    expect(pages).not.toEqual([])
    for (const { plan } of pages)
      expect(plan).toMatch(new RegExp(`Index Scan (Backward )?using ${index}.*\\n *Index Cond`))
    for (const { plan } of plans) expect(plan).not.toMatch(/Seq Scan|Filter:/)
  })
})

test.skipIf(!POSTGRES)('a search for two characters goes through an index', async () => {
  const pool = tempPool({ max: 1 })
  const schema = tempSchema()
  const workspace = await workspaceOn({ pool, schema })
  const tasks = Array.from({ length: 1000 }, (_, at) => `- Task ${at}`).join('\n')
  const markdown = `# Plan\n${tasks}\n- 日本の庭\n- A qz`
  await workspace.call('creative_import_service', { markdown, parent_id: 0 })
  await pool.query(`VACUUM ANALYZE ${schema}.descriptions`)

  for (const query of ['日本', '日本の', 'QZ'])
    expect((await workspace.call('search', { query })).results).toHaveLength(1)

  // A connection reports its scans when it ends.
  const used = await pool.connect()
  used.release(true)
  const scans = `SELECT idx_scan::int FROM pg_stat_user_indexes
    WHERE schemaname = $1 AND indexrelname LIKE 'ix_descriptions_pairs_%'`
  await expect
    .poll(async () => (await pool.query(scans, [schema])).rows, { timeout: 15_000 })
    .toEqual([{ idx_scan: 3 }])
})
