import { foldText } from '../../../domain/core/index.js'
import type { TableSchema, Value } from '../../../ports/index.js'
import { quote } from '../sql/clauses.js'
import type { CachedDatabase } from './cached-database.js'
import { GRAMS_FUNCTION, tableName, tableSql, textIndexName, textIndexSql } from './names.js'

// The index holds the short pieces of each folded word, its grams, without the text or their
// positions. It only narrows a search down; the text itself decides. FTS5's own trigram tokenizer
// cannot find two characters, so the grams are cut here, and FTS5 only splits them at spaces.

/** More grams than these hardly narrow a search further, and each costs a look-up. */
const MAX_GRAMS = 24
/** Where the grams that may hold a gram are, counted from it. */
const NEAR = [1, 2, -1, -2]

/** A look-up reads through one leaf of each segment. This much fits in a page of the file. */
const LEAF_BYTES = 950

const PUNCTUATION = '!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~'
const TOKENIZER = `ascii tokenchars '${PUNCTUATION.replace("'", "''")}'`

/** A letter is in two pairs and three triples, and ends one of each. */
const MOST_GROWTH = 7
const SCRATCH = Buffer.allocUnsafe(32_768)

const SPACE = 0x20
const DELETE = 0x7f
/** Chinese, Japanese and Korean start with this byte. One such character says as much as two letters. */
const FIRST_WIDE = 0xe3

export function hasTextIndex(db: CachedDatabase, table: TableSchema): boolean {
  return db.hasTable(textIndexName(table))
}

export function createTextIndex(db: CachedDatabase, table: TableSchema, column: string): void {
  // What format 1 had in its place.
  db.run(`DROP TABLE IF EXISTS ${quote(`${tableName(table)}__trigrams`)}`)
  db.run(
    `CREATE VIRTUAL TABLE ${textIndexSql(table)} USING fts5(grams, content='',
       contentless_delete=1, detail=none, tokenize=${quote(TOKENIZER)})`,
  )
  db.run(
    `INSERT INTO ${textIndexSql(table)} (${textIndexSql(table)}, rank) VALUES ('pgsz', ${LEAF_BYTES})`,
  )
  db.run(
    `INSERT INTO ${textIndexSql(table)} (rowid, grams)
     SELECT id, ${GRAMS_FUNCTION}(${quote(column)}) FROM ${tableSql(table)}`,
  )
}

export function indexText(db: CachedDatabase, table: TableSchema, id: number, text: Value): void {
  const sql = `INSERT INTO ${textIndexSql(table)} (rowid, grams) VALUES (CAST(? AS INTEGER), ?)`
  db.run(sql, [id, gramsOf(String(text))])
}

export function forgetText(db: CachedDatabase, table: TableSchema, id: number): void {
  db.run(`DELETE FROM ${textIndexSql(table)} WHERE rowid = CAST(? AS INTEGER)`, [id])
}

/**
 * Every two characters of a word; and every three, or a wide character alone. It works on UTF-8,
 * since a string for each gram would cost more than the index does.
 */
export function gramsOf(text: string): string {
  const bytes = Buffer.from(foldText(text))
  const room = bytes.length * MOST_GROWTH
  const grams = room <= SCRATCH.length ? SCRATCH : Buffer.allocUnsafe(room)
  let length = 0
  const add = (from: number, to: number) => {
    for (let at = from; at < to; at++) grams[length++] = bytes[at] ?? SPACE
    grams[length++] = SPACE
  }

  // Where the last three characters of the word start.
  for (let first = -1, second = -1, third = 0; third < bytes.length;) {
    const lead = bytes[third] ?? SPACE
    const end = third + (lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4)
    const isInWord = lead > SPACE && lead !== DELETE
    if (isInWord && second >= 0) add(second, end)
    if (lead >= FIRST_WIDE) add(third, end)
    else if (isInWord && first >= 0) add(first, end)

    first = isInWord ? second : -1
    second = isInWord ? third : -1
    third = end
  }
  return grams.toString('utf8', 0, length)
}

/** An FTS5 query that every row holding the words matches; empty if each is a single letter. */
export function gramQuery(words: readonly string[]): string {
  const grams = new Set<string>()
  for (const word of words) for (const gram of coveringGrams(word)) grams.add(quote(gram))
  const step = Math.ceil(grams.size / MAX_GRAMS)
  return [...grams].filter((_, at) => at % step === 0).join(' AND ')
}

/** Enough of a word's longest grams to hold each of its characters. More would narrow little. */
function coveringGrams(word: string): string[] {
  const grams = gramsOf(word).split(' ').slice(0, -1)
  const liesIn = (gram: string, near = '') => near !== gram && near.includes(gram)
  const longest = grams.filter((gram, at) => !NEAR.some((by) => liesIn(gram, grams[at + by])))
  return longest.filter((_, at) => at % 2 === 0 || at === longest.length - 1)
}
