import type { TableSchema } from '../../../ports/index.js'
import { quote } from '../sql/clauses.js'
import type { CachedDatabase } from './cached-database.js'
import { PERMIT_TABLE, tableName, tableSql } from './names.js'

// Release 1 looks at the format only when it starts, and may still be running after an upgrade. So
// a store that had format 1 gets triggers, which refuse a write unless its transaction has put a
// row into the permit table. They are plain SQL, so that any SQLite can read, dump and alter the file.

const REFUSAL =
  'A later pleach has upgraded this store. Upgrade pleach, and start this process again. ' +
  'To write by hand, see docs/stores.md.'

/** Looked up once for each connection, at its first write. */
const guarded = new WeakMap<CachedDatabase, boolean>()

export function createWriteGuard(db: CachedDatabase, tables: readonly TableSchema[]): void {
  guarded.delete(db)
  db.run(`CREATE TABLE ${PERMIT_TABLE} (id INTEGER PRIMARY KEY) STRICT`)
  for (const table of tables) {
    for (const event of ['insert', 'update', 'delete']) {
      db.run(
        `CREATE TRIGGER ${quote(`${tableName(table)}__guard_${event}`)} BEFORE ${event} ON ${tableSql(table)}
         WHEN NOT EXISTS (SELECT 1 FROM ${PERMIT_TABLE}) BEGIN SELECT RAISE(FAIL, '${REFUSAL}'); END`,
      )
    }
  }
}

/** Lets this transaction write, or takes that back before its commit. */
export function setPermit(db: CachedDatabase, mayWrite: boolean): void {
  if (!guarded.has(db)) guarded.set(db, db.hasTable(PERMIT_TABLE))
  if (guarded.get(db))
    db.run(mayWrite ? `REPLACE INTO ${PERMIT_TABLE} VALUES (1)` : `DELETE FROM ${PERMIT_TABLE}`)
}

/** For a permit that the host's own COMMIT has saved. If this fails, the next write takes it back. */
export function withdrawPermit(db: CachedDatabase): void {
  if (guarded.get(db)) db.tryToRun(`DELETE FROM ${PERMIT_TABLE}`)
}
