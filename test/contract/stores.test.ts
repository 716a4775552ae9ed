import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { SqliteStore } from '../../src/adapters/stores/sqlite/index.js'
import { storeContract } from '../../src/testing/index.js'
import { tempFolder } from '../support/workspace.js'

storeContract({
  name: 'memory',
  create() {
    const store = new MemoryStore()
    return { connect: () => store }
  },
})

storeContract({
  name: 'a SQLite file',
  create() {
    const path = join(tempFolder(), 'store.db')
    return { connect: () => new SqliteStore({ path }) }
  },
})

storeContract({
  name: "a host's SQLite database",
  create() {
    const database = new Sqlite(':memory:').defaultSafeIntegers()
    return { connect: () => new SqliteStore({ database }), dispose: () => void database.close() }
  },
})
