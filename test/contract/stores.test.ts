import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import { SqliteStore } from '../../src/adapters/stores/sqlite/index.js'
import { storeContract } from '../../src/testing/index.js'
import { fillableDisk } from '../support/outages.js'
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
    const disk = fillableDisk()
    class OnThatDisk extends SqliteStore {
      connect(schema) {
        const db = super.connect(schema)
        disk.add(db.database)
        return db
      }
    }
    return { connect: () => new OnThatDisk({ path }), outages: disk.outages }
  },
})

storeContract({
  name: "a host's SQLite database",
  create() {
    const database = new Sqlite(':memory:').defaultSafeIntegers()
    const disk = fillableDisk()
    disk.add(database)
    return {
      connect: () => new SqliteStore({ database }),
      outages: disk.outages,
      begin: () => ({
        connection: database.exec('BEGIN'),
        commit: () => database.exec('COMMIT'),
        rollback: () => database.exec('ROLLBACK'),
      }),
      dispose: () => void database.close(),
    }
  },
})
