import { describe, expect, onTestFinished, test } from 'vitest'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { postgresClient, PostgresStore } from '../../src/adapters/stores/postgres/index.js'
import { Names } from '../../src/adapters/stores/postgres/names.js'
import { defineCommand } from '../../src/composition/index.js'
import { POSTGRES, sql, tempPool, tempSchema } from '../support/postgres.js'
import { addTask, gate, heardWorkspace, tasksOf } from '../support/transactions.js'
import { refusalOf } from '../support/workspace.js'

const CREATE = 'creative_create_service'
const eventually = (look) => expect.poll(look, { timeout: 60_000, interval: 10 })

/** A workspace on the host's pool, beside the host's table of tickets. */
async function hostOn(pool = tempPool({ max: 1 }), commands = []) {
  const [schema, own] = [tempSchema(), tempSchema()]
  const table = `${own}.tickets`
  await sql(`CREATE SCHEMA ${own};
    CREATE TABLE ${table} (number int PRIMARY KEY, seat int UNIQUE DEFERRABLE INITIALLY DEFERRED)`)
  const team = await heardWorkspace(new PostgresStore({ pool, schema }), { commands })
  return {
    ...team,
    pool,
    schema,
    table,
    insert: (client, number, seat = null) =>
      client.query(`INSERT INTO ${table} VALUES ($1, $2)`, [number, seat]),
    saved: async () => [
      ...(await sql(`SELECT number FROM ${table} ORDER BY 1`)).map(({ number }) => number),
      ...(await tasksOf(team.workspace)),
    ],
  }
}

/** Runs the work on a client of the host's, between its own BEGIN and the given end. */
async function hostsTransaction(pool, work, { begin = 'BEGIN', end = 'COMMIT' } = {}) {
  const client = await pool.connect()
  try {
    await client.query(begin)
    return await work(client)
  } finally {
    await client.query(end).finally(() => client.release())
  }
}

describe.skipIf(!POSTGRES)("the host's SQL in pleach's transaction on Postgres", () => {
  test('commits and rolls back with the calls, and its errors come back as they are', async () => {
    const { workspace, insert, saved } = await hostOn()
    const file = (title, ...row) =>
      workspace.transaction((tx) =>
        Promise.all([addTask(tx, title), insert(postgresClient(tx), ...row)]),
      )

    await file('First', 1, 1)
    await expect(file('Same number', 1)).rejects.toMatchObject({ code: '23505', table: 'tickets' })
    await expect(file('Same seat', 2, 1)).rejects.toMatchObject({ code: '23505', table: 'tickets' })
    expect(await saved()).toEqual([1, 'First'])
  })

  test('runs in a write command, which is then heard of and cannot be half kept', async () => {
    let number = 0
    const ticket = defineCommand({
      name: 'ticket',
      description: 'Add a ticket. The second one fails.',
      input: {},
      kind: 'write',
      async run(_, scope) {
        await host.insert(postgresClient(scope), ++number)
        return number === 1 || scope.call('creative_detail', { id: 999 })
      },
    })
    const host = await hostOn(undefined, [ticket])

    await host.workspace.call('ticket')
    await refusalOf(host.workspace.call('ticket'))
    await refusalOf(host.workspace.transaction((tx) => refusalOf(tx.call('ticket'))))
    expect([await host.saved(), host.heard]).toEqual([[1], ['ticket']])
  })

  test('is run again after losing a conflict, even one that it catches', async () => {
    const { workspace, insert, table, heard, saved } = await hostOn()
    await sql(`INSERT INTO ${table} VALUES (1)`)
    let attempts = 0
    await workspace.transaction(async (tx) => {
      await addTask(tx, `Attempt ${++attempts}`)
      if (attempts === 1) await sql(`UPDATE ${table} SET seat = 5`)
      await postgresClient(tx)
        .query(`UPDATE ${table} SET seat = 6`)
        .catch(() => undefined)
      if (attempts > 1) await insert(postgresClient(tx), 2)
    })
    expect([await saved(), heard]).toEqual([[1, 2, 'Attempt 2'], [CREATE]])
  })

  test('loses no update among many transactions at once', async () => {
    const { workspace, table, heard } = await hostOn(tempPool({ max: 4 }))
    await sql(`INSERT INTO ${table} VALUES (1, 0)`)
    const next = () =>
      workspace.transaction(async (tx) => {
        const { rows } = await postgresClient(tx).query(`SELECT seat FROM ${table}`)
        await addTask(tx, `Seat ${rows[0].seat}`)
        await postgresClient(tx).query(`UPDATE ${table} SET seat = $1`, [rows[0].seat + 1])
      })

    await Promise.all(Array.from({ length: 8 }, next))
    expect(await tasksOf(workspace)).toEqual(Array.from({ length: 8 }, (_, at) => `Seat ${at}`))
    expect(heard).toHaveLength(8)
  })

  test('that failed and was caught fails the commit, unless a savepoint undid it', async () => {
    const { workspace, insert, saved, heard } = await hostOn()
    const attempt = (recover) =>
      workspace.transaction(async (tx) => {
        const client = postgresClient(tx)
        await addTask(tx, 'Task')
        await insert(client, 1)
        await client.query('SAVEPOINT mine')
        await insert(client, 1).catch(() => recover(client))
      })

    const refusal = await refusalOf(attempt(() => undefined))
    expect(refusal).toMatchObject({ code: 'invalid', cause: { code: '23505' } })
    expect([await saved(), heard]).toEqual([[], []])
    await attempt((client) => client.query('ROLLBACK TO SAVEPOINT mine'))
    expect(await saved()).toEqual([1, 'Task'])
  })

  test.each([
    'COMMIT',
    '/* done */ end',
    'rollback',
    'BEGIN',
    'SELECT 1; ROLLBACK',
    'SELECT 1; ROLLBACK AND CHAIN',
    'ROLLBACK TO mine',
  ])('cannot end or rewind the transaction with %s', async (statement) => {
    const { workspace, insert, saved, heard } = await hostOn()
    const refusal = await refusalOf(
      workspace.transaction(async (tx) => {
        const client = postgresClient(tx)
        await client.query('SAVEPOINT mine')
        await addTask(tx, 'Before')
        await refusalOf(client.query(statement))
        await refusalOf(insert(client, 1))
        await refusalOf(addTask(tx, 'After'))
      }),
    )
    expect([refusal.code, await saved(), heard]).toEqual(['invalid', [], []])
  })

  test("runs under the host's settings, and leaves its connection as it was", async () => {
    const { workspace, pool } = await hostOn()
    const settings = async (client) => {
      const { rows } = await client.query('SHOW ALL')
      const isOurs = ({ name }) => /^(idle_in_tr|transaction_isolation)/.test(name)
      return rows.filter((row) => !isOurs(row))
    }
    await pool.query("SET bytea_output = 'escape'; SET extra_float_digits = -5; SET jit = on")
    const before = await settings(pool)

    await workspace.transaction(async (tx) => {
      const client = postgresClient(tx)
      expect(await settings(client)).toEqual(before)
      await client.query('SET LOCAL enable_hashjoin = off; SET LOCAL jit = off')
      const own = await settings(client)

      const { id } = await tx.call(CREATE, { description: 'Hedge', progress: 1 / 3 })
      await tx.call('search', { query: 'hedge' })
      expect(await settings(client)).toEqual(own)
      return id
    })
    expect(await settings(pool)).toEqual(before)
  })

  test('takes a callback and a release as an ORM gives them, and nothing after the end', async () => {
    const { workspace, insert, pool } = await hostOn()
    const client = await workspace.transaction(async (tx) => {
      const lent = postgresClient(tx)
      lent.release()
      const answer = await new Promise((resolve) =>
        lent.query({ text: 'SELECT $1::int AS one', values: [1] }, (_, { rows }) => resolve(rows)),
      )
      expect([answer, pool.idleCount]).toEqual([[{ one: 1 }], 0])
      expect(() => lent.query({ submit() {} })).toThrow('cursor')
      return lent
    })
    expect((await refusalOf(insert(client, 1))).error).toContain('has ended')
  })

  test('is refused by name on another store', async () => {
    const { workspace } = await heardWorkspace(new MemoryStore())
    const refusal = await refusalOf(workspace.transaction(async (tx) => postgresClient(tx)))
    expect(refusal.error).toContain('on a Postgres store')
  })

  test('can hold the calls of a second workspace', async () => {
    const one = await hostOn()
    const two = await hostOn(one.pool)
    const both = (title, last) =>
      one.workspace.transaction(async (tx) => {
        await addTask(tx, title)
        await two.workspace.transaction((other) => addTask(other, title), {
          within: postgresClient(tx),
        })
        await last(tx)
      })

    await refusalOf(both('Undone', (tx) => addTask(tx.as('nobody'), 'None')))
    await both('Kept', (tx) => tx.call('whoami'))
    expect([await one.saved(), await two.saved()]).toEqual([['Kept'], ['Kept']])
    await eventually(() => two.heard).toEqual([CREATE])
  })
})

describe.skipIf(!POSTGRES)("pleach's calls within the host's transaction on Postgres", () => {
  const join = (workspace, within, title) =>
    workspace.transaction((tx) => addTask(tx, title), { within })

  test.each(['READ COMMITTED', 'SERIALIZABLE'])(
    'are kept and told only if the host commits them, under %s',
    async (level) => {
      const { workspace, pool, insert, saved, heard } = await hostOn()
      const begin = `BEGIN ISOLATION LEVEL ${level}`
      await hostsTransaction(pool, (client) => join(workspace, client, 'Undone'), {
        begin,
        end: 'ROLLBACK',
      })
      await hostsTransaction(
        pool,
        async (client) => {
          await insert(client, 1)
          await client.query('SAVEPOINT mine')
          await join(workspace, client, 'Rewound')
          await client.query('ROLLBACK TO mine')
          await refusalOf(workspace.transaction(failAfterWrite, { within: client }))
          await join(workspace, client, 'Kept')
          await workspace.transaction((tx) => tx.call('search', { query: 'kept' }), {
            within: client,
          })
          expect((await client.query('SHOW enable_sort')).rows).toEqual([{ enable_sort: 'on' }])
          expect(heard).toEqual([])
        },
        { begin },
      )

      expect(await saved()).toEqual([1, 'Kept'])
      await workspace.close()
      expect(heard).toEqual([CREATE])
    },
  )

  test("send the notice for other processes with the host's commit", async () => {
    const { workspace, pool, schema } = await hostOn()
    const listener = await tempPool().connect()
    onTestFinished(() => listener.release())
    const notices = []
    listener.on('notification', ({ payload }) => payload.endsWith(schema) && notices.push(payload))
    await listener.query('LISTEN pleach')

    await hostsTransaction(pool, (client) => join(workspace, client, 'One'))
    await eventually(() => notices).toEqual([expect.stringContaining('creatives')])
  })

  test('keep counters right beside other writes, under READ COMMITTED', async () => {
    const { workspace, pool } = await hostOn(tempPool({ max: 6 }))
    const { id } = await addTask(workspace, 'Parent')
    const add = (caller) => caller.call(CREATE, { description: 'Child', parent_id: id })
    const joined = () => hostsTransaction(pool, (within) => workspace.transaction(add, { within }))

    await Promise.all(Array.from({ length: 12 }, (_, at) => (at % 2 ? joined() : add(workspace))))
    expect((await workspace.call('doctor')).problems).toEqual([])
  })

  test('give a serializable host the conflict when its snapshot is too old', async () => {
    const { workspace, pool } = await hostOn(tempPool({ max: 3 }))
    const stale = hostsTransaction(
      pool,
      async (client) => {
        await client.query('SELECT 1')
        await hostsTransaction(pool, (other) => join(workspace, other, 'Meanwhile'))
        await join(workspace, client, 'Stale')
      },
      { begin: 'BEGIN ISOLATION LEVEL SERIALIZABLE' },
    )
    await expect(stale).rejects.toMatchObject({ code: '40001' })
    expect(await tasksOf(workspace)).toEqual(['Meanwhile'])
  })

  test.each([
    ['BEGIN ISOLATION LEVEL REPEATABLE READ', 'REPEATABLE READ'],
    ['SELECT 1', 'No transaction is open'],
    ['BEGIN; SET LOCAL extra_float_digits = 0', 'garble'],
    ['BEGIN READ ONLY', 'takes no writes'],
    ['BEGIN; UPDATE SCHEMA.META SET version = 99', 'Upgrade pleach'],
  ])('are refused by name after %s', async (statements, text) => {
    const { workspace, pool, schema } = await hostOn()
    const begin = statements.replace('SCHEMA.META', new Names(schema).meta)
    const work = (client) => refusalOf(join(workspace, client, 'None'))
    expect((await hostsTransaction(pool, work, { begin, end: 'ROLLBACK' })).error).toContain(text)
  })

  test('are refused without a client, beside another join, and once the host has ended', async () => {
    const { workspace, pool, saved } = await hostOn()
    expect((await refusalOf(join(workspace, undefined, 'None'))).error).toContain('pg client')
    expect((await refusalOf(join(workspace, pool, 'None'))).error).toContain('No transaction')

    await hostsTransaction(pool, async (within) => {
      const second = gate()
      const first = workspace.transaction(
        async (tx) => {
          await second.opened
          await within.query('ROLLBACK')
          await addTask(tx, 'Alone')
        },
        { within },
      )
      expect((await refusalOf(join(workspace, within, 'None'))).error).toContain('Await it first')
      second.open()
      expect((await refusalOf(first)).error).toContain('ended the transaction')
    })
    expect(await saved()).toEqual([])
  })
})

async function failAfterWrite(tx) {
  await addTask(tx, 'Failed')
  await tx.call('creative_detail', { id: 999 })
}
