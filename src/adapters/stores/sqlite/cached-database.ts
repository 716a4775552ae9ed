import type { Database, Statement } from 'better-sqlite3'
import { storedValue } from '../../../domain/core/index.js'
import type { Key, Value } from '../../../ports/index.js'
import type { Parameters } from '../sql/clauses.js'
import { NUMBER_FUNCTION } from './names.js'

export type SqliteValue = number | string | Uint8Array

/** Searches differ in their number of words, so the statements are not a closed set. */
const MAX_CACHED_STATEMENTS = 500

export function toSqlite(value: Value): SqliteValue {
  const stored = storedValue(value)
  return typeof stored === 'boolean' ? Number(stored) : stored
}

export class SqliteParameters implements Parameters {
  readonly values: SqliteValue[] = []

  one(value: Key): string {
    this.values.push(toSqlite(value))
    return '?'
  }

  among(values: readonly Key[]): string {
    if (values.some((value) => typeof value === 'number' && !Number.isSafeInteger(value))) {
      // SQLite does not read every double back from its shortest digits, and JavaScript does.
      this.values.push(JSON.stringify(values.map(String)))
      return `IN (SELECT ${NUMBER_FUNCTION}(value) FROM json_each(?))`
    }
    this.values.push(JSON.stringify(values))
    return 'IN (SELECT value FROM json_each(?))'
  }
}

/** A database with a cache of prepared statements. */
export class CachedDatabase {
  private readonly statements = new Map<string, Statement<SqliteValue[], SqliteValue[]>>()

  constructor(readonly database: Database) {}

  /** Each row as an array, which the driver builds much faster than an object. */
  rows(sql: string, values: readonly SqliteValue[] = []): SqliteValue[][] {
    return this.prepare(sql).all(...values)
  }

  value(sql: string, values: readonly SqliteValue[] = []): SqliteValue | undefined {
    return this.prepare(sql).get(...values)?.[0]
  }

  run(sql: string, values: readonly SqliteValue[] = []): { changes: number; id: number } {
    const { changes, lastInsertRowid } = this.prepare(sql).run(...values)
    return { changes, id: Number(lastInsertRowid) }
  }

  /** Whether it worked. For a statement on a savepoint, which the host's own may have ended. */
  tryToRun(sql: string): boolean {
    try {
      this.run(sql)
      return true
    } catch {
      return false
    }
  }

  hasTable(name: string): boolean {
    return this.value('SELECT 1 FROM sqlite_schema WHERE name = ?', [name]) !== undefined
  }

  private prepare(sql: string): Statement<SqliteValue[], SqliteValue[]> {
    let statement = this.statements.get(sql)
    if (!statement) {
      statement = this.database.prepare<SqliteValue[], SqliteValue[]>(sql).safeIntegers(false)
      if (statement.reader) statement.raw()
      if (this.statements.size >= MAX_CACHED_STATEMENTS) this.statements.clear()
      this.statements.set(sql, statement)
    }
    return statement
  }
}
