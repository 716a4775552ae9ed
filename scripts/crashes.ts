// Kills writing processes on each durable store, and checks what is left: npm run crashes [KILLS]
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { bundleWriter, crashWriters } from '../test/support/crashes.js'
import { postgresBinaries, startPostgres } from '../test/support/postgres-server.js'

const kills = Number(process.argv[2] ?? 200)
if (!Number.isInteger(kills) || kills < 1) {
  console.error('The number of kills must be a whole number from 1, as in: npm run crashes 20')
  process.exit(2)
}

const folder = mkdtempSync(join(tmpdir(), 'pleach-crashes-'))
const postgres = postgresBinaries() ? await startPostgres() : undefined
try {
  const writer = await bundleWriter(folder)
  await crash('folder', writer, `dir:${join(folder, 'store')}`)
  await crash('SQLite', writer, `sqlite:${join(folder, 'store.db')}`)
  if (postgres) await crash('Postgres', writer, postgres.url)
  else fail('Postgres was skipped. Install PostgreSQL (Debian: apt-get install postgresql).')
} finally {
  postgres?.remove()
  rmSync(folder, { recursive: true, force: true })
}

async function crash(name: string, writer: string, url: string): Promise<void> {
  const start = performance.now()
  const outcome = await crashWriters({ writer, url, kills })
  const { killedWhile, acknowledged, lost, partial, problems } = outcome
  const phases = Object.entries(killedWhile).map(([phase, count]) => `${count} ${phase}`)
  console.log(
    `${name}: ${kills} kills (${phases.join(', ')}), ${acknowledged} acknowledged writes, ` +
      `${lost.length} lost, ${partial.length} partial, ${problems.length} found by doctor, ` +
      `${Math.round((performance.now() - start) / 1000)} s`,
  )
  if (lost.length + partial.length + problems.length > 0)
    fail(JSON.stringify({ lost, partial, problems }, null, 2))
}

function fail(message: string): void {
  console.error(message)
  process.exitCode = 1
}
