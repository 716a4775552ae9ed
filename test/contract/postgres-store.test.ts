import pg from 'pg'
import { describe } from 'vitest'
import { PostgresStore } from '../../src/adapters/stores/postgres/index.js'
import { storeContract } from '../../src/testing/index.js'
import { cuttableLine } from '../support/outages.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'

async function begin(connectionString) {
  const client = new pg.Client({ connectionString })
  await client.connect()
  await client.query('BEGIN')
  const end = (how) => () => client.query(how).finally(() => client.end())
  return { connection: client, commit: end('COMMIT'), rollback: end('ROLLBACK') }
}

describe.skipIf(!POSTGRES)('on a real server', () => {
  storeContract({
    name: 'Postgres',
    async create() {
      const { url, ...line } = await cuttableLine(tempPostgresUrl())
      return { connect: () => new PostgresStore({ url }), ...line, begin: () => begin(url) }
    },
  })
})
