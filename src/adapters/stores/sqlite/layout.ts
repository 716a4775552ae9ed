import type { ColumnType, IndexSchema, Schema, TableSchema } from '../../../ports/index.js'
import { duplicateError, refuseNewerFormat } from '../kit/errors.js'
import { quote } from '../sql/clauses.js'
import { fingerprintOf } from '../sql/fingerprint.js'
import type { CachedDatabase } from './cached-database.js'
import { foreignFileError, isDuplicate } from './errors.js'
import { indexName, indexSql, META_TABLE, tableName, tableSql, trigramsSql } from './names.js'
import { SqliteWriter } from './sqlite-writer.js'
import { createTrigramIndex } from './trigram-index.js'

const COLUMN_SQL: Record<ColumnType, string> = {
  integer: 'INTEGER NOT NULL DEFAULT 0',
  real: 'REAL NOT NULL DEFAULT 0',
  text: "TEXT NOT NULL DEFAULT ''",
  boolean: 'INTEGER NOT NULL DEFAULT 0',
  bytes: "BLOB NOT NULL DEFAULT x''",
}

interface Layout {
  readonly version: number
  /** Of the tables as they were last laid out, so that most starts need no write lock. */
  readonly fingerprint: string
}

/** Whether the database needs no change. It refuses one that this release must not touch. */
export function isLaidOut(db: CachedDatabase, schema: Schema, mayHoldOthers: boolean): boolean {
  const path = db.database.name
  const layout = readLayout(db)
  if (!layout) {
    const inUse = db.value('SELECT 1 FROM sqlite_schema LIMIT 1') !== undefined
    if (inUse && !mayHoldOthers)
      throw foreignFileError(path, 'it holds the tables of another program')
    if (db.value('PRAGMA encoding') !== 'UTF-8') {
      throw foreignFileError(path, 'its text is not UTF-8, and would sort in another order')
    }
    return false
  }

  refuseNewerFormat(path, layout.version, schema.version)
  return layout.version === schema.version && layout.fingerprint === fingerprintOf(schema)
}

/** Runs inside a write transaction. */
export async function layOut(db: CachedDatabase, schema: Schema): Promise<void> {
  const found = readLayout(db)?.version ?? schema.version
  for (const table of schema.tables) layOutTable(db, table)
  if (found < schema.version) await schema.migrate?.(new SqliteWriter(db), found)

  db.run(
    `CREATE TABLE IF NOT EXISTS ${META_TABLE}
     (id INTEGER PRIMARY KEY, version INTEGER NOT NULL, fingerprint TEXT NOT NULL) STRICT`,
  )
  db.run(`REPLACE INTO ${META_TABLE} VALUES (1, ?, ?)`, [schema.version, fingerprintOf(schema)])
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

  if (table.searchable && !hasTable(db, trigramsSql(table).slice(1, -1))) {
    createTrigramIndex(db, table, table.searchable)
  }
}

function layOutIndex(
  db: CachedDatabase,
  table: TableSchema,
  name: string,
  index: IndexSchema,
): void {
  const kind = index.unique ? 'UNIQUE INDEX' : 'INDEX'
  const columns = index.columns.map(quote).join(', ')
  const sql = `CREATE ${kind} ${indexSql(table, name)} ON ${tableSql(table)} (${columns})`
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

function readLayout(db: CachedDatabase): Layout | undefined {
  if (!hasTable(db, META_TABLE)) return undefined
  const [row] = db.rows(`SELECT version, fingerprint FROM ${META_TABLE}`)
  return row && { version: Number(row[0]), fingerprint: String(row[1]) }
}

function hasTable(db: CachedDatabase, name: string): boolean {
  return db.value('SELECT 1 FROM sqlite_schema WHERE name = ?', [name]) !== undefined
}
