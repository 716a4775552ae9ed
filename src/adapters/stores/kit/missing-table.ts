import { quoted } from '../../../domain/core/index.js'
import { PleachError, type TableSchema } from '../../../ports/index.js'

// Told only once the engine has missed the table, since one that a host made by hand may be used.

export const TABLES_GONE = "pleach's tables are gone. Open the workspace again"

export function isAmong(tables: readonly TableSchema[], table: TableSchema): boolean {
  return tables.some(({ name }) => name === table.name)
}

export function unknownTableError(table: TableSchema, cause?: unknown): PleachError {
  return new PleachError(
    'invalid',
    `The store has no table ${quoted(table.name)}, since it was opened without it. List it in the tables of a module, and give that module to openWorkspace.`,
    { cause },
  )
}
