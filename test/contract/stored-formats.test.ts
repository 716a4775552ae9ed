import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { describe, expect, onTestFinished, test } from 'vitest'
import { missingRecords } from '../../scripts/fixtures-kinds.js'
import { dumpSchema } from '../../scripts/fixtures-postgres.js'
import { systemClock } from '../../src/adapters/services/system/clock.js'
import { openWorkspace } from '../../src/composition/index.js'
import { storeAt } from '../../src/composition/store-at.js'
import { pendingSteps } from '../../src/domain/core/migrations/format.js'
import { tableBefore } from '../../src/domain/core/migrations/shapes.js'
import { SCHEMA } from '../../src/domain/workspace/catalog.js'
import { POSTGRES, sql, tempPostgresUrl } from '../support/postgres.js'
import { dump, fakeClock, refusalOf, tempFolder, testWorkspace } from '../support/workspace.js'

const NEWER = SCHEMA.version + 1

const firstLineOf = (text) => JSON.parse(text.split('\n')[0])
const byName = (tables) => Object.fromEntries(tables.map((table) => [table.name, shapeOf(table)]))

/** Without `sparse`, which changes no row and so needs no step. */
function shapeOf(table) {
  const indexes = Object.entries(table.indexes).map(([name, { sparse: _, ...rest }]) => [
    name,
    rest,
  ])
  return { ...table, indexes: Object.fromEntries(indexes) }
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => [name, readFileSync(join(folder, name), 'base64')])

/** Each makes a copy of a fixture, and gives its URL and a way to see all that it holds. */
const COPIES = {
  async SQLite(fixtures) {
    const folder = tempFolder()
    const url = join(folder, 'store.db')
    writeFileSync(url, gunzipSync(readFileSync(join(fixtures, 'sqlite.db.gz'))))
    return { url, contents: () => filesIn(folder) }
  },
  async folder(fixtures) {
    const folder = tempFolder()
    cpSync(join(fixtures, 'folder'), folder, { recursive: true })
    return { url: `dir:${folder}`, contents: () => filesIn(folder) }
  },
  async Postgres(fixtures) {
    const url = tempPostgresUrl()
    const schema = url.split('schema=').at(-1)
    const statements = readFileSync(join(fixtures, 'postgres.sql'), 'utf8')
    // Another test may be installing the extension at this moment, and only one can win.
    await sql('CREATE EXTENSION IF NOT EXISTS pg_trgm SCHEMA public').catch(() => undefined)
    await sql(`CREATE SCHEMA ${schema}; SET search_path = ${schema}; ${statements}`)
    return { url, contents: () => dumpSchema(POSTGRES, schema) }
  },
}

async function checkWhole(workspace, fixtures) {
  // A later release may add fields to an answer.
  for (const { name, args, answer } of JSON.parse(readFileSync(join(fixtures, 'answers.json'))))
    expect(await workspace.call(name, args), name).toMatchObject(answer)

  const { id } = await workspace.call('creative_create_service', { description: 'Later' })
  await workspace.call('topic_message_create', { topic_id: id, content: 'Written afterwards' })
  expect(await workspace.call('topic_messages', { topic_ids: [id] })).toContain('afterwards')
  expect((await workspace.call('doctor')).problems).toEqual([])
}

describe.each(Array.from({ length: SCHEMA.version }, (_, at) => at + 1))('format %i', (version) => {
  const fixtures = `test/fixtures/format-${version}`
  const backup = readFileSync(join(fixtures, 'backup.jsonl'), 'utf8')

  test('every change to a table since then has a migration step', () => {
    const { layout } = firstLineOf(readFileSync(join(fixtures, 'folder/journal.jsonl'), 'utf8'))
    const { steps = [] } = firstLineOf(backup)
    const since = pendingSteps(SCHEMA, 'store', { version, steps })
    const walkedBack = SCHEMA.tables.flatMap((table) => tableBefore(table, since) ?? [])

    expect(byName(walkedBack), "Add a step to the module's migrations").toEqual(
      byName(layout.tables),
    )
  })

  for (const [format, copy] of Object.entries(COPIES)) {
    describe.skipIf(format === 'Postgres' && !POSTGRES)(`${format}`, () => {
      test('it opens, gives the stored answers, is healthy and can be written', async () => {
        const { url } = await copy(fixtures)
        const workspace = await openWorkspace({ store: url, clock: fakeClock() })
        onTestFinished(() => workspace.close())
        await checkWhole(workspace, fixtures)
      })

      test.runIf(version === SCHEMA.version)('it holds every kind of record', async () => {
        const store = await storeAt((await copy(fixtures)).url)
        const workspace = await openWorkspace({ store })
        onTestFinished(() => workspace.close())
        expect(missingRecords(await dump(store))).toEqual([])
      })

      test('once a later release has migrated it, it is refused untouched', async () => {
        const { url, contents } = await copy(fixtures)
        const later = await storeAt(url)
        await later.open({ version: NEWER, tables: SCHEMA.tables })
        await later.close()

        const before = await contents()
        expect((await refusalOf(openWorkspace({ store: url }))).message).toMatch(/upgrade/i)
        expect(await contents()).toEqual(before)
      })
    })
  }

  test('the backup is restored, gives the stored answers, is healthy and can be written', async () => {
    const workspace = await testWorkspace({ clock: fakeClock() })
    await workspace.restore(() => [backup])
    await checkWhole(workspace, fixtures)
  })

  test('runs go on from where they were stored, and no write is sent twice', async () => {
    const sent = []
    const send = async ({ method, headers }) => {
      sent.push([method, new Headers(headers).get('X-Key')])
      return { status: 200, headers: {}, body: '{"left":2}' }
    }
    const clock = { ...systemClock, now: () => fakeClock().now() + 120_000 }
    const workspace = await testWorkspace({ clock, network: { send }, secretKey: 'fixture' })
    await workspace.restore(() => [backup])
    await workspace.tick()
    await workspace.call('continue', { run: 1, answer: 'Go' })

    const standsAt = (run, expected) =>
      expect
        .poll(() => workspace.call('position', { run }), { timeout: 60_000 })
        .toMatchObject(expected)
    const results = { 1: 'Go', 4: 'rested', 9: 'Yes', 11: { left: 2 } }
    for (const [run, result] of Object.entries(results))
      await standsAt(Number(run), { status: 'succeeded', result })
    await standsAt(10, { status: 'waiting' })
    expect(sent).toEqual([['GET', 'not a real key']])
  })

  test('a backup of a later release is refused, and nothing is restored', async () => {
    const workspace = await testWorkspace()
    const before = await dump(workspace.store)
    const newer = backup.replace(/\d+/, String(NEWER))
    expect((await refusalOf(workspace.restore(() => [newer]))).message).toMatch(/upgrade/i)
    expect(await dump(workspace.store)).toEqual(before)
  })
})

test('a table with no row is missed, and so is a kind of record', async () => {
  const missing = missingRecords(await dump((await testWorkspace()).store))
  expect(missing).toEqual(expect.arrayContaining(['cron_jobs', 'actors with kind "agent"']))
  expect(missing).not.toContain('actors')
})
