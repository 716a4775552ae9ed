import { fork } from 'node:child_process'
import { once } from 'node:events'
import { inspect } from 'node:util'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { PostgresStore } from '../../src/adapters/stores/postgres/index.js'
import { openWorkspace } from '../../src/composition/index.js'
import { PASSWORD, postgresBinaries, startPostgres } from '../support/postgres-server.js'
import { sql } from '../support/postgres.js'
import { addTask, messageTexts, sandbox } from '../support/program.js'

const WRITER = new URL('../support/postgres-writer.mjs', import.meta.url)

/** Resolves, once the process is up, to a function that gives it an order. */
async function startWriter(url, name) {
  const child = fork(WRITER, [url, name], { execArgv: [] })
  onTestFinished(() => void child.kill())
  const ended = once(child, 'exit').then(([code]) => [new Error(`${name} ended with ${code}`)])
  const reply = async () => {
    const [answer] = await Promise.race([once(child, 'message'), ended])
    if (answer instanceof Error) throw answer
    return answer
  }
  await reply()
  return (order) => {
    child.send(order)
    return reply()
  }
}

describe.skipIf(!postgresBinaries())('on a server of its own', () => {
  let server
  beforeAll(async () => void (server = await startPostgres()))
  afterAll(() => server?.remove())

  const admin = (text, url = server.url) => sql(text, [], url)
  const withPassword = (password) => server.url.replace(PASSWORD, () => password)

  async function whileStopped(mode, body) {
    server.stop(mode)
    try {
      return await body()
    } finally {
      server.start()
    }
  }

  test('eight processes start on a new schema, lose no write, and outlive restarts', async () => {
    const url = `${server.url}?schema=eight`
    const writers = await Promise.all(
      Array.from({ length: 8 }, (_, at) => startWriter(url, `writer${at}`)),
    )
    const tell = (order, args) => Promise.all(writers.map((writer) => writer({ order, ...args })))
    const stored = async (text) => (await admin(text)).map((row) => row.text)
    const tasks = () => stored('SELECT title AS text FROM eight.creatives WHERE parent_id > 0')
    const posts = () => stored('SELECT head AS text FROM eight.messages WHERE kind = 0')

    await tell('open')
    const workspace = await sandbox().library(url)
    const root = await addTask(workspace)
    const calm = await tell('write', { root, rounds: 10 })
    expect(calm.flatMap((each) => each.refusals)).toEqual([])
    expect(new Set(await tasks())).toEqual(new Set(calm.flatMap((each) => each.tasks)))
    expect(await messageTexts(workspace, root)).toHaveLength(80)

    let outcomes
    for (const mode of ['fast', 'immediate']) {
      const before = (await posts()).length
      const refused = tell('writeUntilRefused', { root })
      await vi.waitUntil(async () => (await posts()).length > before + 3, 60_000)
      await whileStopped(mode, () => refused)
      outcomes = await tell('writeUntilRecovered', { root })
    }

    const [keptTasks, keptPosts] = [await tasks(), await posts()]
    for (const outcome of outcomes) {
      expect(new Set(outcome.refusals.map(({ code }) => code))).toEqual(new Set(['unavailable']))
      expect(keptTasks).toEqual(expect.arrayContaining(outcome.tasks))
      expect(keptPosts).toEqual(expect.arrayContaining(outcome.posts))
    }
    for (const kept of [keptTasks, keptPosts]) expect(new Set(kept).size).toBe(kept.length)
    expect(JSON.stringify(outcomes)).not.toContain(PASSWORD)
    expect(await workspace.call('doctor', {})).toMatchObject({ problem_count: 0 })
  })

  test('a watcher is woken after a restart, and hears of later writes', async () => {
    const notes = { name: 'notes', columns: { count: 'integer' }, indexes: {} }
    const [watching, writing] = [0, 1].map(() => new PostgresStore({ url: server.url }))
    for (const store of [watching, writing]) {
      await store.open({ version: 1, tables: [notes] })
      onTestFinished(() => store.close())
    }
    const listener = vi.fn<() => void>()
    const heard = (times) => vi.waitUntil(() => listener.mock.calls.length >= times, 60_000)
    watching.watch(['notes'], listener)
    await heard(1)

    await whileStopped('fast', () => undefined)
    await heard(2)
    await writing.write((tx) => tx.insert(notes, [{ count: 1 }]))
    await heard(3)
    expect(listener).toHaveBeenCalledTimes(3)
  })

  test.each([
    ['install', 'SELECT 1'],
    ['use', 'CREATE SCHEMA hidden; CREATE EXTENSION pg_trgm SCHEMA hidden'],
  ])('a role that cannot %s pg_trgm still searches', async (verb, setUp) => {
    const name = `cannot_${verb}`
    const password = `p@/?#%:'é ${verb}`
    await admin(`CREATE ROLE ${name} LOGIN PASSWORD $$${password}$$`)
    await admin(`CREATE DATABASE ${name}`)
    const inDatabase = (url) => url.replace(/postgres$/, name)
    await admin(`CREATE SCHEMA pleach AUTHORIZATION ${name}; ${setUp}`, inDatabase(server.url))

    const url = withPassword(encodeURIComponent(password)).replace('//pleach', `//${name}`)
    const workspace = await sandbox().library(inDatabase(url))
    await addTask(workspace, 'Trim the HEDGE')
    await addTask(workspace, 'Mow the lawn')
    const found = JSON.stringify(await workspace.call('search', { query: 'hedge' }))
    expect(found).toContain('HEDGE')
    expect(found).not.toContain('lawn')
    const indexes = "SELECT 1 FROM pg_indexes WHERE indexdef LIKE '%trgm%'"
    expect(await admin(indexes, inDatabase(server.url))).toEqual([])
  })

  describe('a failure to connect is unavailable, and shows no password', () => {
    async function expectRefusal(url, cause) {
      const error = await openWorkspace({ store: url }).catch((thrown) => thrown)
      expect(error).toMatchObject({ code: 'unavailable', message: expect.stringMatching(cause) })
      expect(inspect(error, { depth: null })).not.toContain('secret')
    }

    async function expectRefusalInTerminal(url, cause) {
      const env = { PLEACH_DEBUG: '1' }
      const { stdout, stderr } = await sandbox().run(['add', 'x', '--store', url, '--json'], {
        env,
      })
      expect(JSON.parse(stdout).code).toBe('unavailable')
      expect(stdout + stderr).not.toContain('secret')
      await expectRefusal(url, cause)
    }

    test('with a wrong password', () =>
      expectRefusalInTerminal(withPassword('a%40secret%2F%23'), /refused the login/))

    test('with an unknown database', () =>
      expectRefusalInTerminal(`${server.url}_missing`, /no such database/))

    test('with the server stopped', () =>
      whileStopped('fast', () => expectRefusalInTerminal(server.url, /cannot be reached/)))

    test('with a password that passes for the rest of an address', () => {
      const { host } = new URL(server.url)
      return expectRefusalInTerminal(withPassword(`${PASSWORD}@${host}/secret`), /percent-encoded/)
    })

    test.each([
      ['a@secret', /refused the login/],
      ['a secret%', /refused the login/],
      ['a/secret', /percent-encoded/],
      ['a?secret', /percent-encoded/],
      ['a#secret', /percent-encoded/],
      ['secret%e0', /stray %/],
    ])('with the raw password %s', (password, cause) =>
      expectRefusal(withPassword(password), cause),
    )

    test('with a certificate file that is not there', () =>
      expectRefusal(`${server.url}?sslrootcert=${sandbox().folder}/none.pem`, /certificates/))
  })
})
