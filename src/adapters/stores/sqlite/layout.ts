import type { ColumnType, IndexSchema, Schema, TableSchema, Upgrade } from '../../../ports/index.js'
import { duplicateError, refuseNewerFormat, type Stamp } from '../kit/errors.js'
import { formerColumns, planUpgrade } from '../kit/upgrade.js'
import { quote } from '../sql/clauses.js'
import { fingerprintOf, stampOf } from '../sql/fingerprint.js'
import { sparseCondition } from '../sql/sparse.js'
import type { CachedDatabase } from './cached-database.js'
import { foreignFileError, isDuplicate } from './errors.js'
import { indexName, indexSql, META_TABLE, tableName, tableSql } from './names.js'
import { SqliteWriter, withWriter } from './sqlite-writer.js'
import { createTextIndex, hasTextIndex } from './text-index.js'
import { createWriteGuard } from './write-guard.js'

const COLUMN_SQL: Record<ColumnType, string> = {
  integer: 'INTEGER NOT NULL DEFAULT 0',
  real: 'REAL NOT NULL DEFAULT 0',
  text: "TEXT NOT NULL DEFAULT ''",
  boolean: 'INTEGER NOT NULL DEFAULT 0',
  bytes: "BLOB NOT NULL DEFAULT x''",
}

const READ_META = `SELECT version, fingerprint FROM ${META_TABLE}`

export interface Plan {
  /** The stored format. A new store has none. */
  readonly from: number | undefined
  readonly upgrade: Upgrade | undefined
}

/** What opening has to do; `undefined` for nothing. */
export async function planLayout(
  db: CachedDatabase,
  schema: Schema,
  mayHoldOthers: boolean,
): Promise<Plan | undefined> {
  const { from, fits } = inspect(db, schema, mayHoldOthers)
  const upgrade = await planUpgrade(schema, new SqliteWriter(db), from)
  return fits && !upgrade ? undefined : { from, upgrade }
}

/** Runs inside a write transaction. */
export async function layOut(
  db: CachedDatabase,
  schema: Schema,
  { from, upgrade }: Plan,
): Promise<void> {
  if (from === 1 && schema.version > 1) {
    createWriteGuard(
      db,
      schema.tables.filter((table) => db.hasTable(tableName(table))),
    )
  }
  if (upgrade) {
    for (const table of upgrade.tables) layOutTable(db, table)
    await withWriter(db, upgrade.tables, (tx) => upgrade.run(tx))
  }
  for (const table of schema.tables) {
    layOutTable(db, table)
    for (const column of upgrade ? formerColumns(table, upgrade) : [])
      db.run(`ALTER TABLE ${tableSql(table)} DROP COLUMN ${quote(column)}`)
  }

  db.run(
    `CREATE TABLE IF NOT EXISTS ${META_TABLE}
     (id INTEGER PRIMARY KEY, version INTEGER NOT NULL, fingerprint TEXT NOT NULL) STRICT`,
  )
  const fingerprint = fingerprintOf(schema, db.rows(READ_META)[0]?.[1])
  db.run(`REPLACE INTO ${META_TABLE} VALUES (1, ?, ?)`, [schema.version, fingerprint])
}

/** In each transaction, since another process may have upgraded the store meanwhile. */
export function refuseUpgraded(db: CachedDatabase, known: Stamp): void {
  refuseNewerFormat(db.database.name, stampOf(db.rows(READ_META)[0] ?? []), known)
}

/** Whether the tables fit the schema. It refuses a database that this release must not touch. */
export function inspect(
  db: CachedDatabase,
  schema: Schema,
  mayHoldOthers: boolean,
): { from: number | undefined; fits: boolean } {
  const path = db.database.name
  const [meta] = db.hasTable(META_TABLE) ? db.rows(READ_META) : []
  if (!meta) {
    const inUse = db.value('SELECT 1 FROM sqlite_schema LIMIT 1') !== undefined
    if (inUse && !mayHoldOthers)
      throw foreignFileError(path, 'it holds the tables of another program')
    if (db.value('PRAGMA encoding') !== 'UTF-8') {
      throw foreignFileError(path, 'its text is not UTF-8, and would sort in another order')
    }
    return { from: undefined, fits: false }
  }

  const stamp = stampOf(meta)
  refuseNewerFormat(path, stamp, schema)
  const fits =
    stamp.version === schema.version &&
    meta[1] === fingerprintOf(schema, meta[1]) &&
    schema.tables.every((table) => !table.searchable || hasTextIndex(db, table))
  return { from: stamp.version, fits }
}

/** Whether the file has a table that pleach did not make. */
export function hasHostsTables(db: CachedDatabase): boolean {
  const sql = `SELECT 1 FROM sqlite_schema
    WHERE type = 'table' AND name NOT GLOB 'pleach_*' AND name NOT GLOB 'sqlite_*'`
  return db.value(sql) !== undefined
}

function layOutTable(db: CachedDatabase, table: TableSchema): void {
  const columnSql = ([name, type]: [string, ColumnType]) => `${quote(name)} ${COLUMN_SQL[type]}`
  const columns = Object.entries(table.columns)
  const definitions = ['id INTEGER PRIMARY KEY AUTOINCREMENT', ...columns.map(columnSql)]
  db.run(`CREATE TABLE IF NOT EXISTS ${tableSql(table)} (${definitions.join(', ')}) STRICT`)

  const existing = db.rows('SELECT name FROM pragma_table_info(?)', [tableName(table)]).flat()
  for (const column of columns.filter(([name]) => !existing.includes(name))) {
    db.run(`ALTER TABLE ${tableSql(table)} ADD COLUMN ${columnSql(column)}`)
  }

  for (const [name, index] of Object.entries(table.indexes)) layOutIndex(db, table, name, index)

  if (table.searchable && !hasTextIndex(db, table)) createTextIndex(db, table, table.searchable)
}

function layOutIndex(
  db: CachedDatabase,
  table: TableSchema,
  name: string,
  index: IndexSchema,
): void {
  const kind = index.unique ? 'UNIQUE INDEX' : 'INDEX'
  const columns = index.columns.map(quote).join(', ')
  const condition = sparseCondition(table, name)
  const part = condition ? ` WHERE ${condition}` : ''
  const sql = `CREATE ${kind} ${indexSql(table, name)} ON ${tableSql(table)} (${columns})${part}`
  const existing = db.value('SELECT sql FROM sqlite_schema WHERE name = ?', [
    indexName(table, name),
  ])
  if (existing === sql) return

  db.run(`DROP INDEX IF EXISTS ${indexSql(table, name)}`)
  try {
    db.run(sql)
  } catch (error) {
    throw isDuplicate(error) ? duplicateError(table, error) : error
  }
}
