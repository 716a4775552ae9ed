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
  const during = copiesOf(before, upgrade?.tables ?? schema.tables)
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
