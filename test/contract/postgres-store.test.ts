import { describe } from 'vitest'
import { PostgresStore } from '../../src/adapters/stores/postgres/index.js'
import { storeContract } from '../../src/testing/index.js'
import { cuttableLine } from '../support/outages.js'
import { POSTGRES, tempPostgresUrl } from '../support/postgres.js'

describe.skipIf(!POSTGRES)('on a real server', () => {
  storeContract({
    name: 'Postgres',
    async create() {
      const { url, ...line } = await cuttableLine(tempPostgresUrl())
      return { connect: () => new PostgresStore({ url }), ...line }
    },
  })
})
