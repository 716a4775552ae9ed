import { join } from 'node:path'
import Database from 'better-sqlite3'
import { Container } from 'inversify'
import pg from 'pg'
import { beforeEach, describe, expect, test, vi } from 'vitest'
import { createMcpServer } from '../../src/adapters/frontends/mcp/index.js'
import { PostgresStore } from '../../src/adapters/stores/postgres/index.js'
import { SqliteStore } from '../../src/adapters/stores/sqlite/index.js'
import {
  defineCommand,
  defineModule,
  openWorkspace,
  pleachModule,
  TOKENS,
} from '../../src/composition/index.js'
import { FilesystemStore } from '../../src/entry-points/filesystem.js'
import { createHttpHandler } from '../../src/entry-points/http.js'
import { heardWarnings } from '../support/warnings.js'
import { refusalOf, tempFolder, testWorkspace } from '../support/workspace.js'

let heard
beforeEach(() => void (heard = heardWarnings()))

const holding = (...texts) => texts.map((text) => expect.stringContaining(text))

const command = (name, more) =>
  defineCommand({ name, description: 'Do.', input: {}, kind: 'read', run: async () => 1, ...more })

describe('an unknown option', () => {
  test('of openWorkspace is named once with the nearest real one, and refuses nothing', async () => {
    const workspace = await testWorkspace({ requireActr: true })
    await testWorkspace({ requireActr: true })

    expect(heard).toEqual(
      holding(
        'openWorkspace ignores the unknown option "requireActr" (did you mean requireActor?)',
      ),
    )
    expect((await workspace.call('whoami')).actor.name).toBe('owner')
  })

  test('is told without its value, and a long list of them is counted', async () => {
    const many = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`zz${at}`, 1]))
    await testWorkspace({ secretKy: 'hunter2', ...many })

    expect(heard).toEqual(holding('and 26 more. It takes: store,'))
    expect(heard[0]).not.toContain('hunter2')
  })

  test('of TOKENS.Settings is named, also when it is a port', async () => {
    const container = new Container()
    container.load(pleachModule)
    container
      .rebind(TOKENS.Settings)
      .toConstantValue({ store: 'memory:', onchange() {}, clock: {} })
    await (await container.getAsync(TOKENS.Workspace)).close()

    expect(heard).toEqual(holding('"onchange" (did you mean onChange?), "clock"'))
  })

  test("of a call is named, from a handler too, and pleach's own calls have none", async () => {
    const run = (_, outside) => outside.call('whoami', {}, { max_chars: 500 })
    const commands = [command('relay', { kind: 'outside', readOnly: true, run })]
    const workspace = await testWorkspace({ commands })
    await workspace.call('meta_tool', { action: 'run', tool_name: 'whoami' })
    expect(heard).toEqual([])

    await workspace.call('whoami', {}, { readonly: true })
    await workspace.call('relay')
    expect(heard).toEqual(holding('did you mean readOnly?', 'did you mean maxChars?'))
  })

  test('of a front end or a store is named', async () => {
    const workspace = await testWorkspace()
    createHttpHandler({ workspace, allowedHost: [] })
    createMcpServer(workspace, { read_only: true })
    new SqliteStore({ path: 'never-opened.db', pth: '' })
    new FilesystemStore({ path: 'never-opened', FS: {} })
    new PostgresStore({ pool: {}, shema: 'a' })

    expect(heard).toEqual(holding('allowedHosts?', 'readOnly?', 'path?', 'fs?', 'schema?'))
  })

  test('of a command or a module is named', async () => {
    const billing = defineModule({
      name: 'billing',
      table: [],
      commands: [command('pay', { secret: [] })],
    })
    await testWorkspace({ modules: [billing], commands: [command('wipe', { destructiv: true })] })

    expect(heard).toEqual(holding('tables?', 'destructive?', 'secrets?'))
  })
})

test('a command that would not run, or not be guarded, as its author meant is named', async () => {
  await testWorkspace({
    commands: [
      command('first', { kind: 'query' }),
      command('second', { reach: 'persons' }),
      command('third', { kind: 'outside', readOnly: false, preview() {} }),
    ],
  })
  expect(heard).toEqual(
    holding('first never runs', 'second is no tool, yet anyone', 'third waits for no approval'),
  )
})

test('settings from a variable that is not set are named', async () => {
  await testWorkspace({ claimLapseMs: Number(undefined), secretKey: '' })
  expect(heard).toEqual(holding('claimLapseMs is no number', 'secretKey is empty'))
})

test('a store with no value, or a URL in place of the options, is told of', async () => {
  const folder = tempFolder()
  vi.spyOn(process, 'cwd').mockReturnValue(folder)
  await (await openWorkspace()).close()
  expect(heard).toEqual([])

  await (await openWorkspace({ store: undefined })).close()
  await (await openWorkspace('memory:')).close()
  expect(heard).toEqual(holding(`no value, so it opens ${folder}`, 'no object of options'))
})

test('a local store with no place says which option it lacks', async () => {
  expect(() => new SqliteStore({ path: undefined })).toThrow('no path and no database')
  expect(() => new SqliteStore('plans.db')).toThrow('{ path } or { database }')
  expect(() => new FilesystemStore({})).toThrow('has no path')
})

test('a SQLite store uses the option that has a value', async () => {
  const path = join(tempFolder(), 'plans.db')
  const database = new Database(':memory:')
  for (const options of [
    { path, database: undefined },
    { path: undefined, database },
  ])
    await (await openWorkspace({ store: new SqliteStore(options) })).close()

  expect(database.open).toBe(true)
  expect(heard).toEqual([])
  database.close()
})

describe('PostgresStore', () => {
  /** In place of pg's pool, so that nothing here can reach a server. */
  class FakePool {
    static made = []
    isEnded = false
    constructor(options) {
      this.options = options
      FakePool.made.push(this)
    }
    on = () => this
    connect = () => Promise.reject(new Error('A fake pool'))
    end = async () => void (this.isEnded = true)
  }

  beforeEach(() => {
    FakePool.made = []
    vi.spyOn(pg.Client.prototype, 'connect').mockImplementation(() => expect.unreachable())
    const real = pg.Pool
    pg.Pool = FakePool
    return () => void (pg.Pool = real)
  })

  test('with neither url nor pool says where it will connect, as it is made', () => {
    const variables = {
      HOST: 'db.invalid',
      PORT: '6000',
      DATABASE: 'shop',
      USER: 'ann',
      PASSWORD: 'hunter2',
    }
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(`PG${name}`, value)
    new PostgresStore({ connectionString: 'postgres://elsewhere.invalid/plans' })

    expect(heard).toEqual(
      holding(
        '"connectionString"',
        'the server db.invalid:6000, the database shop and the user ann',
      ),
    )
    expect(heard.join()).not.toContain('hunter2')
    expect(FakePool.made).toEqual([])
  })

  test('with neither still leaves the address to pg, and ends the pool that it made', async () => {
    await refusalOf(openWorkspace({ store: new PostgresStore({}) }))
    expect(FakePool.made).toMatchObject([
      { options: { connectionString: undefined }, isEnded: true },
    ])
  })

  test.each([{ url: undefined }, { url: '' }, { pool: undefined }])(
    'with %o says that it has no value, and makes no pool',
    async (options) => {
      const refusal = await refusalOf(openWorkspace({ store: new PostgresStore(options) }))
      expect(refusal.message).toContain(`a ${Object.keys(options)[0]} with no value`)
      expect(FakePool.made).toEqual([])
    },
  )

  test.each([undefined, 'postgres://db.invalid/plans'])(
    "with a pool and the url %s uses the host's pool, and does not end it",
    async (url) => {
      const pool = new FakePool()
      const connect = vi.spyOn(pool, 'connect')
      await refusalOf(openWorkspace({ store: new PostgresStore({ pool, url }) }))

      expect(connect).toHaveBeenCalled()
      expect(FakePool.made).toMatchObject([{ isEnded: false }])
      expect(heard).toEqual(url ? holding('both url and pool') : [])
    },
  )

  test('with a schema that has no value says that tenants may meet', () => {
    new PostgresStore({ pool: new FakePool(), schema: undefined })
    expect(heard).toEqual(holding('other workspaces may share'))
  })
})
