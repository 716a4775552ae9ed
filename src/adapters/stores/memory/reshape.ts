import { EMPTY_VALUES } from '../../../domain/core/index.js'
import type { Schema, TableSchema, Upgrade } from '../../../ports/index.js'
import { lend } from '../kit/lend.js'
import { MemoryTable } from './memory-table.js'
import { MemoryTransaction } from './memory-transaction.js'

type Tables = Map<string, MemoryTable>

/** Upgrades copies, so that the tables given stay as they are if it fails. */
export async function reshapeTables(
  before: Tables,
  schema: Schema,
  upgrade: Upgrade | undefined,
): Promise<{ tables: Tables; transaction: MemoryTransaction }> {
  const during = copiesOf(
    before,
    upgrade?.tables ??
      schema.tables.map((table) => withFilledColumns(table, before.get(table.name))),
  )
  const transaction = new MemoryTransaction(during)
  if (!upgrade) return { tables: during, transaction }

  await lend(transaction, (tx) => upgrade.run(tx))
  return { tables: copiesOf(during, schema.tables), transaction }
}

function copiesOf(tables: Tables, schemas: readonly TableSchema[]): Tables {
  const copies = new Map(tables)
  for (const schema of schemas)
    copies.set(schema.name, tables.get(schema.name)?.reshaped(schema) ?? new MemoryTable(schema))
  return copies
}

/**
 * Only an upgrade drops a column that holds something. Behind a wrapper that hides `planUpgrade`,
 * the store is opened before anyone knows whether the column is to be renamed.
 */
function withFilledColumns(schema: TableSchema, stored: MemoryTable | undefined): TableSchema {
  if (!stored) return schema

  const filled = Object.entries(stored.schema.columns).filter(
    ([column, type]) =>
      !(column in schema.columns) &&
      Array.from(stored.index('id').scan({})).some(
        (row) => String(row[column]) !== String(EMPTY_VALUES[type]),
      ),
  )
  return { ...schema, columns: { ...schema.columns, ...Object.fromEntries(filled) } }
}
