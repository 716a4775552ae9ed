import type { Schema, TableSchema, Upgrade, Writer } from '../../../ports/index.js'
import { lend } from './lend.js'

/** What a store of the format `from` needs beyond today's tables. A new store has no format. */
export async function planUpgrade(
  schema: Schema,
  tx: Writer,
  from: number | undefined,
): Promise<Upgrade | undefined> {
  if (schema.planUpgrade) return lend(tx, async (reader) => schema.planUpgrade?.(reader, from))
  if (from === undefined || from === schema.version) return undefined
  return { tables: schema.tables, run: async (writer) => schema.migrate?.(writer, from) }
}

/** The columns that a table has only during the upgrade. */
export function formerColumns(table: TableSchema, upgrade: Upgrade): string[] {
  const during = upgrade.tables.find(({ name }) => name === table.name) ?? table
  return Object.keys(during.columns).filter((column) => !(column in table.columns))
}
