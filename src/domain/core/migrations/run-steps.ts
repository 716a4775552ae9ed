import {
  type Row,
  StoreError,
  type TableSchema,
  type Value,
  type Writer,
} from '../../../ports/index.js'
import { present } from '../collections.js'
import { recordModules } from '../hosted/host-format.js'
import { isHostTable } from '../hosted/host-table.js'
import { scanTable } from '../tables/scan.js'
import { EMPTY_VALUES } from '../tables/values.js'
import { type Format, recordSteps } from './format.js'
import type { Step, TableChange } from './migration.js'
import { deferredIndexes, originsOf, tableDuring } from './shapes.js'

export type Backfill = Extract<TableChange, { kind: 'backfill' }>

/** Upgrades the rows of a store whose tables have the shape that `tableDuring` gives. */
export async function runSteps(tx: Writer, format: Format, steps: readonly Step[]): Promise<void> {
  for (const table of format.tables) await fillColumns(tx, table, steps)
  await runBackfills(tx, steps)
  for (const table of format.tables) {
    for (const index of deferredIndexes(table, steps)) await requireUnique(tx, table, index)
  }
  await recordSteps(tx, format)
  await recordModules(tx, format.hosted)
}

/** Runs the backfills and rewrites. `rowFor` gives a stored row as a backfill is to see it. */
export async function runBackfills(
  tx: Writer,
  steps: readonly Step[],
  rowFor: (backfill: Backfill, row: Row) => Row = (_, row) => row,
): Promise<void> {
  for (const change of steps.flatMap(({ changes }) => changes)) {
    if (change.kind === 'rewrite') await change.run(tx)
    if (change.kind !== 'backfill') continue

    for await (const rows of scanTable(tx, change.table)) {
      const updates: Row[] = []
      for (const row of rows)
        updates.push({ id: row.id, [change.column]: await change.compute(rowFor(change, row), tx) })
      await tx.update(change.table, updates)
    }
  }
}

/** Gives new columns their defaults, and moves each renamed column's values to its new name. */
async function fillColumns(tx: Writer, table: TableSchema, steps: readonly Step[]): Promise<void> {
  const emptyOf = (column: string) => EMPTY_VALUES[present(table.columns[column], column)]
  // A store fills a new column with the empty value by itself.
  const origins = [...originsOf(table, steps).values()].filter(
    (origin) => origin.kind === 'renameColumn' || origin.value !== emptyOf(origin.column),
  )
  if (origins.length === 0) return

  const cellsOf = (row: Row): Row => {
    const cells: Record<string, Value> & { id: number } = { id: row.id }
    for (const origin of origins) {
      if (origin.kind === 'addColumn') {
        cells[origin.column] = origin.value
      } else {
        cells[origin.column] = present(row[origin.was], origin.was)
        // A host's store keeps the former column, where no purge would find the text.
        cells[origin.was] ??= emptyOf(origin.column)
      }
    }
    return cells
  }

  const during = tableDuring(table, steps)
  for await (const rows of scanTable(tx, during)) await tx.update(during, rows.map(cellsOf))
}

/** Before the commit, since a host's store builds the index only after it. */
async function requireUnique(tx: Writer, table: TableSchema, index: string): Promise<void> {
  const { columns } = present(table.indexes[index], index)
  const holders = new Map<string, number>()
  for await (const rows of scanTable(tx, table)) {
    for (const row of rows) {
      const key = JSON.stringify(columns.map((column) => row[column]))
      if (holders.has(key))
        throw new StoreError(
          'duplicate',
          `Rows ${holders.get(key)} and ${row.id} of ${table.name} have the same ${columns.join(' and ')}, which must now be unique. Change one with the earlier ${isHostTable(table) ? 'version of its module' : 'pleach'}.`,
        )
      holders.set(key, row.id)
    }
  }
}
