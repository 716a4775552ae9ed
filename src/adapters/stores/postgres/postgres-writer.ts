import { foldText, groupBy, present, storedValue } from '../../../domain/core/index.js'
import type { Fields, Row, TableSchema, Value, Writer } from '../../../ports/index.js'
import { columnNames, quote } from '../sql/clauses.js'
import { FOLDED, literal, type Names, SQL_TYPES } from './names.js'
import { PostgresReader } from './postgres-reader.js'
import type { Statements } from './statements.js'

/** Rows as one array for each column, so that any number of them is one statement. */
interface Columnar {
  readonly names: string[]
  readonly unnest: string
  readonly values: Value[][]
}

export class PostgresWriter extends PostgresReader implements Writer {
  readonly changed = new Set<string>()

  /** `beforeChange` is called just before a statement that changes rows is queued. */
  constructor(
    client: Statements,
    names: Names,
    private readonly beforeChange?: () => void,
  ) {
    super(client, names)
  }

  async reserveIds(table: TableSchema, count: number): Promise<number[]> {
    const sql = `SELECT ${this.nextId(table)} FROM generate_series(1, $1::bigint)`
    return (await this.client.rows(sql, [count])).map(([id]) => Number(id))
  }

  async insert(table: TableSchema, rows: readonly Fields[]): Promise<number[]> {
    if (rows.length === 0) return []
    this.willChange(table)

    const hasIds = rows[0]?.id !== undefined
    const { names, unnest, values } = columnar(
      table,
      columnNames(table).slice(hasIds ? 0 : 1),
      rows,
    )
    const into = `INSERT INTO ${this.names.table(table)} (${[...(hasIds ? [] : ['id']), ...names].join(', ')})`
    if (!hasIds) {
      const added = await this.client.rows(
        `${into} SELECT ${this.nextId(table)}, * FROM ${unnest} RETURNING id`,
        values,
      )
      return added.map(([id]) => Number(id))
    }

    const ids = rows.map((row) => Number(row.id))
    const sequence = this.names.sequence(table)
    const highest = `$${values.length + 1}::bigint`
    await this.client.rows(
      `WITH added AS (${into} SELECT * FROM ${unnest})
       SELECT setval(${literal(sequence)}, ${highest}) FROM ${sequence}
       WHERE ${highest} > last_value - (NOT is_called)::int`,
      [...values, ids.reduce((a, b) => Math.max(a, b))],
    )
    return ids
  }

  async update(table: TableSchema, changes: readonly Row[]): Promise<void> {
    // In the order of their ids, so that two transactions seldom wait for each other.
    const ordered = changes.toSorted((a, b) => a.id - b.id)
    const shapes = groupBy(ordered, (change) => Object.keys(change).sort().join())
    const statements = Array.from(shapes, async ([shape, rows]) => {
      if (shape === 'id') return
      this.willChange(table)

      const { names, unnest, values } = columnar(table, shape.split(','), rows)
      const assignments = names
        .filter((name) => name !== '"id"')
        .map((name) => `${name} = "_new".${name}`)
      const ids = `$${names.indexOf('"id"') + 1}::bigint[]`
      await this.client.rows(
        `UPDATE ${this.names.table(table)} AS "_old" SET ${assignments.join(', ')}
         FROM ${unnest} AS "_new" (${names.join(', ')}) WHERE "_old".id = "_new".id AND "_old".id = ANY(${ids})`,
        values,
      )
    })
    await Promise.all(statements)
  }

  async delete(table: TableSchema, ids: readonly number[]): Promise<void> {
    this.willChange(table)
    await this.client.rows(`DELETE FROM ${this.names.table(table)} WHERE id = ANY($1::bigint[])`, [
      ids,
    ])
  }

  private willChange(table: TableSchema): void {
    this.beforeChange?.()
    this.changed.add(table.name)
  }

  private nextId(table: TableSchema): string {
    return `nextval(${literal(this.names.sequence(table))})`
  }
}

function columnar(
  table: TableSchema,
  columns: readonly string[],
  rows: readonly Fields[],
): Columnar {
  const names = columns.map(quote)
  const types = columns.map((column) => SQL_TYPES[table.columns[column] ?? 'integer'])
  const values = columns.map((column) =>
    rows.map((row) => storedValue(present(row[column], column))),
  )

  const { searchable } = table
  if (searchable && columns.includes(searchable)) {
    names.push(FOLDED)
    types.push('text')
    values.push(rows.map((row) => foldText(String(row[searchable]))))
  }
  return {
    names,
    values,
    unnest: `unnest(${types.map((type, at) => `$${at + 1}::${type}[]`).join(', ')})`,
  }
}
