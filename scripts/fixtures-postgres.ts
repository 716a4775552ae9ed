import pg from 'pg'

const OF_SCHEMA = 'c.relnamespace = $1::regnamespace'

/**
 * A schema's tables, rows, sequences and indexes as plain SQL that names no schema. Unlike the
 * output of pg_dump it needs no psql, and loads into whichever schema is first on the search path.
 */
export async function dumpSchema(url: string, schema: string): Promise<string> {
  const client = new pg.Client(url)
  await client.connect()
  const rows = async (text: string, values = [schema]) =>
    (await client.query<string[]>({ text, values, rowMode: 'array' })).rows
  try {
    await client.query(`SET search_path = ${schema}`)
    const statements = ['CREATE EXTENSION IF NOT EXISTS pg_trgm SCHEMA public']

    const tables = await rows(
      `SELECT quote_ident(relname),
         string_agg(concat_ws(' ', quote_ident(attname), format_type(atttypid, atttypmod),
           'COLLATE ' || nullif(attcollation, 0)::regcollation, CASE WHEN attnotnull THEN 'NOT NULL' END,
           'DEFAULT ' || pg_get_expr(adbin, adrelid)), ', ' ORDER BY attnum),
         string_agg(format('quote_literal(%I)', attname), ', ' ORDER BY attnum)
       FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
       LEFT JOIN pg_attrdef ON adrelid = c.oid AND adnum = attnum
       WHERE ${OF_SCHEMA} AND relkind = 'r' AND attnum > 0 GROUP BY relname ORDER BY relname`,
    )
    for (const [table, columns, literals] of tables) {
      statements.push(`CREATE TABLE ${table} (${columns}, PRIMARY KEY (id))`)
      for (const cells of await rows(`SELECT ${literals} FROM ${table} ORDER BY id`, []))
        statements.push(`INSERT INTO ${table} VALUES (${cells.join(', ')})`)
    }

    const sequences = await rows(
      `SELECT format('CREATE SEQUENCE %1$I OWNED BY %2$s.id; SELECT setval(%3$L, %4$s, %5$L)',
         relname, refobjid::regclass, quote_ident(relname), coalesce(last, 1), last IS NOT NULL)
       FROM pg_class c JOIN pg_depend ON objid = c.oid AND deptype = 'a',
         LATERAL (SELECT CASE WHEN relkind = 'S' THEN pg_sequence_last_value(c.oid) END AS last) l
       WHERE ${OF_SCHEMA} AND relkind = 'S' ORDER BY relname`,
    )
    const indexes = await rows(
      `SELECT pg_get_indexdef(c.oid, 0, true) FROM pg_class c JOIN pg_index ON indexrelid = c.oid
       WHERE ${OF_SCHEMA} AND NOT indisprimary ORDER BY relname`,
    )
    return [...statements, ...sequences.flat(), ...indexes.flat(), ''].join(';\n')
  } finally {
    await client.end()
  }
}
