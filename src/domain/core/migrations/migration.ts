import type { Reader, Row, TableSchema, Value, Writer } from '../../../ports/index.js'
import { present } from '../collections.js'
import type { Table } from '../tables/table.js'

/**
 * One named step from a module's earlier tables towards today's. A new store skips it.
 *
 * A step always calls tables and columns by today's names. An upgrade first gives the rows today's
 * shape, and then runs the backfills and rewrites in order, so their code sees today's tables too.
 */
export interface Step {
  /** Stores record it, so it never changes. */
  readonly name: string
  readonly changes: readonly TableChange[]
}

/** A step of one of pleach's own modules. */
export interface Migration extends Step {
  /** The format that brought it. A released format gets no more steps. */
  readonly format: number
}

export type TableChange =
  | { kind: 'addTable'; table: TableSchema }
  | { kind: 'addColumn'; table: TableSchema; column: string; value: Value }
  | { kind: 'renameColumn'; table: TableSchema; column: string; was: string }
  | { kind: 'addIndex'; table: TableSchema; index: string }
  | {
      kind: 'backfill'
      table: TableSchema
      column: string
      compute: (row: Row, tx: Reader) => Promise<Value>
    }
  | { kind: 'rewrite'; table?: undefined; run: (tx: Writer) => Promise<void> }

export function addTable({ schema }: { readonly schema: TableSchema }): TableChange {
  return { kind: 'addTable', table: schema }
}

/** The rows that are there already get `value`. */
export function addColumn<Fields extends object, Column extends keyof Fields & string>(
  table: Table<Fields, string>,
  column: Column,
  value: Fields[Column],
): TableChange {
  return { kind: 'addColumn', table: table.schema, column, value: table.encodeCell(column, value) }
}

export function renameColumn<Fields extends object>(
  table: Table<Fields, string>,
  { from, to }: { readonly from: string; readonly to: keyof Fields & string },
): TableChange {
  return { kind: 'renameColumn', table: table.schema, column: to, was: from }
}

/** A unique index is enforced only once the backfills have run. */
export function addIndex<Fields extends object, Index extends string>(
  table: Table<Fields, Index>,
  index: NoInfer<Index>,
): TableChange {
  return { kind: 'addIndex', table: table.schema, index }
}

/** Sets a column in every row. `compute` may read any table, but not this column of other rows. */
export function backfill<Fields extends object, Column extends keyof Fields & string>(
  table: Table<Fields, string>,
  column: Column,
  compute: (row: Fields & { id: number }, tx: Reader) => Fields[Column] | Promise<Fields[Column]>,
): TableChange {
  return {
    kind: 'backfill',
    table: table.schema,
    column,
    compute: async (row, tx) =>
      table.encodeCell(column, await compute(present(table.decode([row])[0], 'row'), tx)),
  }
}

/** Any other work, such as filling a new table. Only a `backfill` can prepare a unique index. */
export function rewrite(run: (tx: Writer) => Promise<void>): TableChange {
  return { kind: 'rewrite', run }
}
