import { foldText } from '../../../domain/core/index.js'
import type { TableSchema, Value } from '../../../ports/index.js'
import { quote } from '../sql/clauses.js'
import type { CachedDatabase } from './cached-database.js'
import { FOLD_FUNCTION, tableSql, trigramsSql } from './names.js'

// The index holds the trigrams of the folded text, without the text or their positions. It only
// narrows a search down; the text itself decides. So it is small, and short words work too.

/** More trigrams than these hardly narrow a search further, and each costs a look-up. */
const MAX_TRIGRAMS = 24

export function createTrigramIndex(db: CachedDatabase, table: TableSchema, column: string): void {
  db.run(
    `CREATE VIRTUAL TABLE ${trigramsSql(table)} USING fts5(trigrams, content='',
       contentless_delete=1, detail=none, tokenize='trigram case_sensitive 1')`,
  )
  db.run(
    `INSERT INTO ${trigramsSql(table)} (rowid, trigrams)
     SELECT id, ${FOLD_FUNCTION}(${quote(column)}) FROM ${tableSql(table)}`,
  )
}

export function indexText(db: CachedDatabase, table: TableSchema, id: number, text: Value): void {
  const sql = `INSERT INTO ${trigramsSql(table)} (rowid, trigrams) VALUES (CAST(? AS INTEGER), ?)`
  db.run(sql, [id, foldText(String(text))])
}

export function forgetText(db: CachedDatabase, table: TableSchema, id: number): void {
  db.run(`DELETE FROM ${trigramsSql(table)} WHERE rowid = CAST(? AS INTEGER)`, [id])
}

/** An FTS5 query that every row holding the folded words matches; empty if all are too short. */
export function trigramQuery(words: readonly string[]): string {
  const trigrams = new Set<string>()
  for (const word of words) {
    const points = Array.from(word)
    for (let at = 0; at + 3 <= points.length; at++) trigrams.add(points.slice(at, at + 3).join(''))
  }

  const step = Math.ceil(trigrams.size / MAX_TRIGRAMS)
  return [...trigrams]
    .filter((_, at) => at % step === 0)
    .map(quote)
    .join(' AND ')
}
