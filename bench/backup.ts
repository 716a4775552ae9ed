import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { Row } from './measure.js'
import { seeded } from './paging.js'
import { PROGRAM, REPORT_PEAK } from './program.js'
import { benchPostgres, folder, newSqlitePath } from './stores.js'

const MESSAGES = 1_000_000
const MOST_MEGABYTES = 300

/** Moves a workspace from SQLite to Postgres and back, each step in a process of its own. */
export async function* backupRows(): AsyncGenerator<Row> {
  const server = await benchPostgres()
  if (!server) throw new Error('It needs Postgres: install it, or set PLEACH_TEST_POSTGRES.')

  const [source, copy] = [newSqlitePath(), newSqlitePath()]
  await (await seeded(source, MESSAGES)).workspace.close()

  const postgres = server.newUrl()
  const [first, second] = [join(folder, 'first.jsonl'), join(folder, 'second.jsonl')]
  try {
    yield measure('backup of SQLite', ['backup', first], source)
    yield measure('restore into Postgres', ['restore', first], postgres)
    yield measure('backup of Postgres', ['backup', second], postgres)
    yield measure('restore into SQLite', ['restore', second], copy)
    if ((await hashOf(first)) !== (await hashOf(second))) throw new Error('The backups differ.')
  } finally {
    await server.remove()
  }
}

function measure(work: string, args: readonly string[], store: string): Row {
  const start = performance.now()
  const child = spawnSync(process.execPath, ['--import', REPORT_PEAK, PROGRAM, ...args], {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    env: { ...process.env, PLEACH_STORE: store },
  })
  if (child.status !== 0) throw new Error(`The ${work} failed: ${String(child.stderr)}`)

  const megabytes = Math.round(Number(child.output[3]) / 1024)
  return {
    group: 'Backup',
    work: `Peak memory as a share of ${MOST_MEGABYTES} MB, ${work}, 1,000,000 messages`,
    figures: `${megabytes} MB, in ${Math.round((performance.now() - start) / 1000)} s`,
    ratio: megabytes / MOST_MEGABYTES,
    atMost: 1,
  }
}

async function hashOf(path: string): Promise<string> {
  const hash = createHash('sha256')
  await pipeline(createReadStream(path), hash)
  return hash.digest('hex')
}
