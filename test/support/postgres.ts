import { randomBytes } from 'node:crypto'
import pg from 'pg'
import { onTestFinished } from 'vitest'

/** Unset where there is no server; the global set-up has then said so. */
export const POSTGRES = process.env.PLEACH_TEST_POSTGRES

export async function sql(text, values = [], url = POSTGRES) {
  const client = new pg.Client(url)
  await client.connect()
  try {
    return (await client.query(text, values)).rows
  } finally {
    await client.end()
  }
}

/** A host's pool, which is ended after the test. */
export function tempPool(options = {}) {
  const pool = new pg.Pool({ connectionString: POSTGRES, ...options })
  onTestFinished(() => pool.end())
  return pool
}

/** The name of a schema that nobody has, which is dropped after the test. */
export function tempSchema() {
  const schema = `test_${randomBytes(6).toString('hex')}`
  onTestFinished(() => sql(`DROP SCHEMA IF EXISTS ${schema} CASCADE`).then(() => undefined))
  return schema
}

/** The `--store` of an empty store on the test server. */
export function tempPostgresUrl() {
  return `${POSTGRES}${POSTGRES.includes('?') ? '&' : '?'}schema=${tempSchema()}`
}
