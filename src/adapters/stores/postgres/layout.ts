import { type Schema, StoreError, type TableSchema, type Upgrade } from '../../../ports/index.js'
import { refuseNewerFormat } from '../kit/errors.js'
import { lend } from '../kit/lend.js'
import { formerColumns, planUpgrade } from '../kit/upgrade.js'
import { quote } from '../sql/clauses.js'
import { fingerprintOf, stampOf } from '../sql/fingerprint.js'
import { explainOnTable } from './errors.js'
import { FOLDED, META_TABLE, type Names } from './names.js'
import type { PooledClient } from './pooled-client.js'
import { PostgresWriter } from './postgres-writer.js'
import { tableStatements } from './table-statements.js'

const IN_SCHEMA = 'c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = $1)'

/** The tables of one workspace, and bringing them to the shape of a schema. */
export class Layout {
  constructor(
    private readonly client: PooledClient,
    private readonly names: Names,
    private readonly where: string,
  ) {}

  /** What opening has to do; `undefined` for nothing. */
  async plan(schema: Schema): Promise<{ from?: number; upgrade?: Upgrade } | undefined> {
    const { from, fits } = await this.inspect(schema)
    const upgrade = await planUpgrade(schema, new PostgresWriter(this.client, this.names), from)
    return fits && !upgrade ? undefined : { from, upgrade }
  }

  /**
   * Runs inside a READ COMMITTED transaction, which sees what a quicker process has just made.
   * Gives the upgrade that it carried out.
   */
  async apply(schema: Schema): Promise<Upgrade | undefined> {
    const { client, names } = this
    await client.rows("SELECT pg_advisory_xact_lock(hashtext('pleach'), hashtext($1))", [
      names.schema,
    ])
    const plan = await this.plan(schema)
    if (!plan) return undefined

    const { from, upgrade } = plan
    await (from === undefined
      ? this.create()
      : client.rows(`LOCK TABLE ${names.meta} IN EXCLUSIVE MODE`))
    await this.shape(upgrade?.tables ?? schema.tables)
    if (upgrade) {
      await lend(new PostgresWriter(client, names), (tx) => upgrade.run(tx), {
        explain: explainOnTable(upgrade.tables),
      })
      if (upgrade.tables !== schema.tables) await this.shape(schema.tables)
      for (const table of schema.tables) {
        for (const column of formerColumns(table, upgrade))
          await client.rows(`ALTER TABLE ${names.table(table)} DROP COLUMN ${quote(column)}`)
      }
    }

    await client.rows(`UPDATE ${names.meta} SET version = $1, fingerprint = $2`, [
      schema.version,
      fingerprintOf(schema, await client.value(`SELECT fingerprint FROM ${names.meta}`)),
    ])
    return upgrade
  }

  /** The stored version, and whether the tables fit the schema. It refuses what we must not touch. */
  private async inspect(schema: Schema): Promise<{ from?: number; fits: boolean }> {
    const [[encoding, relations, isOurs] = []] = await this.client.rows(
      `SELECT current_setting('server_encoding'), count(*), count(*) FILTER (WHERE relname = $2 AND 2 =
         (SELECT count(*) FROM pg_attribute WHERE attrelid = c.oid AND attname IN ('version', 'fingerprint')))
       FROM pg_class c WHERE ${IN_SCHEMA} AND relkind IN ('r', 'p', 'v', 'm')`,
      [this.names.schema, META_TABLE],
    )
    if (encoding !== 'UTF8')
      throw this.foreign(
        `its encoding is ${String(encoding)}. Create a database with the encoding UTF8`,
      )
    if (!isOurs && relations)
      throw this.foreign('that schema holds the tables of another program. Name another schema')
    if (!isOurs) return { fits: false }

    const [[version, tables] = []] = await this.client.rows(
      `SELECT version, fingerprint FROM ${this.names.meta}`,
    )
    if (typeof version !== 'number')
      throw this.foreign(`its table ${META_TABLE} holds no format version. Name another schema`)
    refuseNewerFormat(this.where, stampOf([version, tables]), schema)
    return {
      from: version,
      fits: version === schema.version && tables === fingerprintOf(schema, tables),
    }
  }

  private async shape(tables: readonly TableSchema[]): Promise<void> {
    const { client, names } = this
    const trigrams = await this.trigramOperators()
    const existing = await client.rows(
      `SELECT relname, attname::text FROM pg_class c JOIN pg_attribute ON attrelid = c.oid WHERE ${IN_SCHEMA} AND relkind = 'r' AND attnum > 0
       UNION ALL SELECT c.relname, i.relname::text FROM pg_class c JOIN pg_index ON indrelid = c.oid JOIN pg_class i ON i.oid = indexrelid WHERE ${IN_SCHEMA}`,
      [names.schema],
    )
    const partsOf = (table: TableSchema) =>
      existing.filter(([name]) => name === table.name).map(([, part]) => String(part))
    await client.rows(
      tables
        .flatMap((table) => tableStatements(names, table, partsOf(table), trigrams))
        .join(';\n'),
    )

    for (const table of tables) {
      const parts = partsOf(table)
      if (table.searchable && parts.length > 0 && !parts.includes(FOLDED))
        await refold(new PostgresWriter(client, names), table, table.searchable)
    }
  }

  private async create(): Promise<void> {
    const { client, names } = this
    // `IF NOT EXISTS` would need the right to create schemas, even when this one is there.
    const exists = await client.value('SELECT 1 FROM pg_namespace WHERE nspname = $1', [
      names.schema,
    ])
    await client.rows(
      `${exists ? '' : `CREATE SCHEMA ${quote(names.schema)};`}
       CREATE TABLE ${names.meta} (id integer PRIMARY KEY, version integer NOT NULL, fingerprint text NOT NULL);
       INSERT INTO ${names.meta} VALUES (1, 0, '')`,
    )
  }

  /** Where pg_trgm cannot be installed, a search scans, and finds the same. */
  private async trigramOperators(): Promise<string | undefined> {
    const lookUp = () =>
      this.client.value(
        "SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'pg_trgm' AND has_schema_privilege(extnamespace, 'USAGE')",
      )
    let home = await lookUp()
    if (home === undefined) {
      // Not in a workspace's own schema, which may be dropped while others need the extension.
      await this.client
        .rows('SAVEPOINT trigrams; CREATE EXTENSION IF NOT EXISTS pg_trgm SCHEMA public')
        .catch(() => this.client.rows('ROLLBACK TO SAVEPOINT trigrams'))
      home = await lookUp()
    }
    return home === undefined ? undefined : `${String(home)}.gin_trgm_ops`
  }

  private foreign(cause: string): StoreError {
    return new StoreError(
      'foreign',
      `${this.where} cannot hold a pleach store: ${cause}. It was left as it is.`,
    )
  }
}

/** Writing a searchable text again also writes its folded form. */
async function refold(writer: PostgresWriter, table: TableSchema, column: string): Promise<void> {
  for (let after: number | undefined = 0; after !== undefined;) {
    const rows = await writer.find(table, { index: 'id', gt: [after], limit: 500 })
    await writer.update(
      table,
      rows.map((row) => ({ id: row.id, [column]: row[column] ?? '' })),
    )
    after = rows.at(-1)?.id
  }
}
