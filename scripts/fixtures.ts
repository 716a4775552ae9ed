// Writes one small workspace in every stored format, with the answers that it has to give.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { MemoryStore } from '../src/adapters/stores/memory/index.js'
import { openWorkspace } from '../src/composition/index.js'
import { SCHEMA } from '../src/domain/workspace/catalog.js'
import { startPostgres } from '../test/support/postgres-server.js'
import { dump, fakeClock } from '../test/support/workspace.js'
import { missingRecords } from './fixtures-kinds.js'
import { dumpSchema } from './fixtures-postgres.js'
import { seed } from './fixtures-seed.js'
import { newStage } from './fixtures-stage.js'

/** A release raises this to its format. Those fixtures are what users have, and never change. */
const LAST_RELEASED_FORMAT = 2

if (SCHEMA.version <= LAST_RELEASED_FORMAT)
  throw new Error(
    `Format ${SCHEMA.version} is released, so its fixtures stay as they are. To change a table, raise the format in src/domain/workspace/catalog.ts.`,
  )

const store = new MemoryStore()
const stage = newStage()
const source = await openWorkspace({ store, ...stage.ports, secretKey: 'fixture' })

const answers = []
for (const [name, args] of await seed(source, stage))
  answers.push({ name, args, answer: await source.call(name, args) })

const missing = missingRecords(await dump(store))
if (missing.length > 0)
  throw new Error(`No row in ${missing.join(', ')}. Add calls to scripts/fixtures-seed.ts.`)

let backup = ''
await source.backup(() => (text) => void (backup += text))
stage.release()
await source.close()

async function restoreInto(url: string): Promise<void> {
  const workspace = await openWorkspace({ store: url, clock: fakeClock() })
  try {
    await workspace.restore(() => [backup])
    // A backup holds no events, so a store gets its own: unnumbered ones, and a deleted row's place.
    const { id } = await workspace.call('message_post', { topic_id: 1, content: 'Taken back' })
    await workspace.call('message_delete', { id })
    await workspace.call('activity_seen', { until: 1 })
  } finally {
    await workspace.close()
  }
}

const draft = mkdtempSync(join(tmpdir(), 'pleach-fixtures-'))
const server = await startPostgres()
try {
  const write = (name: string, content: string | Buffer) =>
    writeFileSync(join(draft, name), content)
  write('answers.json', `${JSON.stringify(answers, null, 2)}\n`)
  write('backup.jsonl', backup)
  await restoreInto(`dir:${join(draft, 'folder')}`)
  await restoreInto(server.url)
  write('postgres.sql', await dumpSchema(server.url, 'pleach'))

  // Nearly all of the file is empty pages.
  const database = join(draft, 'sqlite.db')
  await restoreInto(database)
  write('sqlite.db.gz', gzipSync(readFileSync(database)))
  rmSync(database)

  const target = `test/fixtures/format-${SCHEMA.version}`
  rmSync(target, { recursive: true, force: true })
  cpSync(draft, target, { recursive: true })
  console.log(`Wrote ${target}, with rows in ${SCHEMA.tables.length} tables.`)
} finally {
  rmSync(draft, { recursive: true })
  server.remove()
}
