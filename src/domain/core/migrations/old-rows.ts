import type { Row, TableSchema, Value, Writer } from '../../../ports/index.js'
import { present } from '../collections.js'
import { rowFromJson } from '../tables/row-json.js'
import type { Step } from './migration.js'
import { type Backfill, runBackfills } from './run-steps.js'
import { changesTo, originsOf, tableBefore } from './shapes.js'

type RowReader = (json: unknown) => Row | undefined

/** A column of a unique index whose backfill is yet to run. */
interface Unsettled {
  readonly backfill: Backfill
  /** By id, what each row really holds. */
  readonly values: Map<number, Value>
}

/**
 * Upgrades the rows of a backup on their way into today's tables. Those enforce their unique
 * indexes at once, so a column that a backfill is to make unique holds a placeholder until then.
 */
export class OldRows {
  private readonly unsettled: Unsettled[] = []
  private readonly readers = new Map<string, { table: TableSchema; rowOf: RowReader }>()

  constructor(
    tables: readonly TableSchema[],
    private readonly steps: readonly Step[],
  ) {
    for (const table of tables) {
      const before = tableBefore(table, steps)
      if (before) this.readers.set(table.name, { table, rowOf: this.readerOf(table, before) })
    }
  }

  /** Today's table and row. `undefined` unless it is a row of the table as that was before the steps. */
  read(name: string, json: unknown): { table: TableSchema; row: Row } | undefined {
    const reader = this.readers.get(name)
    const row = reader?.rowOf(json)
    return reader && row && { table: reader.table, row }
  }

  /** Once all rows are in. */
  finish(tx: Writer): Promise<void> {
    return runBackfills(tx, this.steps, (running, row) => {
      const real: Record<string, Value> & { id: number } = { ...row }
      for (const { backfill, values } of this.unsettled) {
        const value = values.get(row.id)
        if (value === undefined || backfill.table.name !== running.table.name) continue
        real[backfill.column] = value
        if (backfill === running) values.delete(row.id)
      }
      return real
    })
  }

  private readerOf(table: TableSchema, before: TableSchema): RowReader {
    const origins = [...originsOf(table, this.steps).values()]
    const formerNames = Object.keys(before.columns).filter((name) => !(name in table.columns))
    const unsettled = this.findUnsettled(table)
    this.unsettled.push(...unsettled)

    return (json) => {
      const old = rowFromJson(before, json)
      if (!old || origins.length + unsettled.length === 0) return old

      const row: Record<string, Value> & { id: number } = { ...old }
      for (const name of formerNames) delete row[name]
      for (const origin of origins)
        row[origin.column] =
          origin.kind === 'addColumn' ? origin.value : present(old[origin.was], origin.was)
      for (const { backfill, values } of unsettled) {
        values.set(row.id, present(row[backfill.column], backfill.column))
        row[backfill.column] = placeholderFor(backfill, row.id)
      }
      return row
    }
  }

  private findUnsettled(table: TableSchema): Unsettled[] {
    const backfills = changesTo(table, this.steps).filter((change) => change.kind === 'backfill')
    const keys = Object.values(table.indexes).flatMap(({ unique, columns }) =>
      unique ? columns : [],
    )
    return [...new Set(keys)]
      .filter((column) => table.columns[column] !== 'boolean')
      .flatMap((column) => backfills.find((backfill) => backfill.column === column) ?? [])
      .map((backfill) => ({ backfill, values: new Map() }))
  }
}

/** Differs from row to row and from any real key, and is valid in a JSON column too. */
function placeholderFor({ table, column }: Backfill, id: number): Value {
  return table.columns[column] === 'text' ? `"\uffff${id}"` : Number.MIN_SAFE_INTEGER + id
}
