import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import pg from 'pg'
import { postgresBinaries, startPostgres } from '../test/support/postgres-server.js'

/** Where the benchmarks keep their stores. It is removed when they end. */
export const folder = mkdtempSync(join(tmpdir(), 'pleach-bench-'))
process.once('exit', () => rmSync(folder, { recursive: true, force: true }))

let count = 0

export function newSqlitePath(): string {
  return join(folder, `${++count}.db`)
}

export function newFolder(): string {
  return mkdtempSync(join(folder, 'project-'))
}

export const NO_POSTGRES = 'Install Postgres, or set PLEACH_TEST_POSTGRES.'

export interface BenchPostgres {
  newUrl(): string
  remove(): Promise<void>
}

/** The server that `PLEACH_TEST_POSTGRES` names, or else a throwaway one, if it is installed. */
export async function benchPostgres(): Promise<BenchPostgres | undefined> {
  const named = process.env.PLEACH_TEST_POSTGRES
  const own = !named && postgresBinaries() ? await startPostgres() : undefined
  const url = own?.url ?? named
  if (!url) return undefined

  const schemas: string[] = []
  return {
    newUrl() {
      schemas.push(`bench_${process.pid}_${++count}`)
      return `${url}${url.includes('?') ? '&' : '?'}schema=${schemas.at(-1)}`
    },
    async remove() {
      if (own) return own.remove()
      const client = new pg.Client(url)
      await client.connect()
      for (const schema of schemas) await client.query(`DROP SCHEMA IF EXISTS ${schema} CASCADE`)
      await client.end()
    },
  }
}
