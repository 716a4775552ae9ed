import { present } from '../../../domain/core/index.js'
import type { Fields, Row, TableSchema, Writer } from '../../../ports/index.js'
import { endedByHost } from '../kit/connection.js'
import { duplicateError } from '../kit/errors.js'
import { lend, type Lending } from '../kit/lend.js'
import { columnNames, quote } from '../sql/clauses.js'
import { type CachedDatabase, toSqlite } from './cached-database.js'
import { explainMissing, isDuplicate } from './errors.js'
import { tableName, tableSql } from './names.js'
import { SqliteReader } from './sqlite-reader.js'
import { shapeOf } from './table-shape.js'
import { forgetText, indexText } from './text-index.js'
import { setPermit, withdrawPermit } from './write-guard.js'

/** Made when the host is lent the database. It is gone if the host has ended the transaction. */
const LENT = 'SAVEPOINT pleach_lent'

/** Runs a body that may write, and gives its result and the tables that it changed. */
export async function withWriter<T>(
  db: CachedDatabase,
  tables: readonly TableSchema[],
  body: (writer: Writer) => Promise<T>,
  pause?: Lending['pause'],
): Promise<{ result: T; changed: ReadonlySet<string> }> {
  const writer = new SqliteWriter(db)
  let isLent = false
  const connection = (): unknown => {
    if (!isLent) db.run(LENT)
    isLent = true
    return db.database
  }

  try {
    const result = await lend(writer, body, { connection, explain: explainMissing(tables), pause })
    if (isLent ? !db.tryToRun(`RELEASE ${LENT}`) : !db.database.inTransaction) throw endedByHost()
    if (writer.changed.size > 0) setPermit(db, false)
    return { result, changed: writer.changed }
  } catch (error) {
    if (writer.changed.size > 0 && !db.database.inTransaction) withdrawPermit(db)
    throw error
  }
}

/** Each statement writes one row. `OR FAIL` spares it the journal that a table's trigger would cost. */
export class SqliteWriter extends SqliteReader implements Writer {
  readonly changed = new Set<string>()

  async reserveIds(table: TableSchema, count: number): Promise<number[]> {
    this.requireTransaction()
    const name = tableName(table)
    const sequence = this.db.value('SELECT seq FROM sqlite_sequence WHERE name = ?', [name])
    const last = Number(sequence ?? 0)
    const sql =
      sequence === undefined
        ? 'INSERT INTO sqlite_sequence (seq, name) VALUES (CAST(? AS INTEGER), ?)'
        : 'UPDATE sqlite_sequence SET seq = CAST(? AS INTEGER) WHERE name = ?'
    this.db.run(sql, [last + count, name])
    return Array.from({ length: count }, (_, at) => last + at + 1)
  }

  async insert(table: TableSchema, rows: readonly Fields[]): Promise<number[]> {
    const { name, statement } = shapeOf(table)
    const hasIds = rows[0]?.id !== undefined
    const columns = hasIds ? columnNames(table) : Object.keys(table.columns)
    const sql = statement(
      `insert ${hasIds}`,
      () => `INSERT OR FAIL INTO ${name} (${columns.map(quote).join(', ')})
        VALUES (${columns.map(() => '?').join(', ')})`,
    )
    const ids = rows.map((row) => this.writeRow(table, sql, row, columns).id)
    this.indexTexts(table, rows, ids)
    return ids
  }

  async update(table: TableSchema, changes: readonly Row[]): Promise<void> {
    const { name, statement } = shapeOf(table)
    for (const change of changes) {
      const columns = Object.keys(change).filter((column) => column !== 'id')
      if (columns.length === 0) continue

      const sql = statement(`update ${columns.join()}`, () => {
        const assignments = columns.map((column) => `${quote(column)} = ?`).join(', ')
        return `UPDATE OR FAIL ${name} SET ${assignments} WHERE id = ?`
      })
      const found = this.writeRow(table, sql, change, [...columns, 'id']).changes > 0
      if (found && table.searchable && table.searchable in change) {
        forgetText(this.db, table, change.id)
        this.indexTexts(table, [change], [change.id])
      }
    }
  }

  async delete(table: TableSchema, ids: readonly number[]): Promise<void> {
    const sql = `DELETE FROM ${tableSql(table)} WHERE id = ?`
    for (const id of ids) {
      const found = this.writeRow(table, sql, { id }, ['id']).changes > 0
      if (found && table.searchable) forgetText(this.db, table, id)
    }
  }

  /** After a statement of the host's has ended it, each write would commit on its own. */
  private requireTransaction(): void {
    if (!this.db.database.inTransaction) throw endedByHost()
  }

  private indexTexts(table: TableSchema, rows: readonly Fields[], ids: readonly number[]): void {
    const column = table.searchable
    if (!column) return
    ids.forEach((id, at) => indexText(this.db, table, id, rows[at]?.[column] ?? ''))
  }

  private writeRow(
    table: TableSchema,
    sql: string,
    row: Fields,
    columns: readonly string[],
  ): { changes: number; id: number } {
    this.requireTransaction()
    // Only now, so that a transaction that changes nothing commits nothing.
    if (this.changed.size === 0) setPermit(this.db, true)
    this.changed.add(table.name)
    const values = columns.map((column) => toSqlite(present(row[column], column)))
    try {
      return this.db.run(sql, values)
    } catch (error) {
      throw isDuplicate(error) ? duplicateError(table, error) : error
    }
  }
}
