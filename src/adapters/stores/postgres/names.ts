import { fingerprint } from '../../../domain/core/index.js'
import type { ColumnType, TableSchema } from '../../../ports/index.js'
import { indexColumns } from '../kit/ranges.js'
import { quote } from '../sql/clauses.js'

export const META_TABLE = '_pleach'

/** Holds `foldText` of the searchable column, since Postgres folds by its own rules. */
export const FOLDED = '_folded'

export const INDEX_PREFIX = 'ix_'

/**
 * How a secondary index holds the id. Were it the plain column, the planner could walk the primary
 * key instead and filter, which costs the whole table when the rows that it wants are old.
 */
const INDEXED_ID = '("id" + 0)'

export const SQL_TYPES: Readonly<Record<ColumnType, string>> = {
  integer: 'bigint',
  real: 'double precision',
  text: 'text',
  boolean: 'boolean',
  bytes: 'bytea',
}

export function sortColumns(table: TableSchema, index: string): string[] {
  const columns = indexColumns(table, index).map(quote)
  return index === 'id' ? columns : columns.with(-1, INDEXED_ID)
}

export function literal(text: string): string {
  return `E'${text.replaceAll('\\', '\\\\').replaceAll("'", "''")}'`
}

/** The names of one workspace's objects. None relies on a search path, since pools are shared. */
export class Names {
  constructor(readonly schema: string) {}

  get meta(): string {
    return this.qualified(META_TABLE)
  }

  table(table: TableSchema): string {
    return this.qualified(table.name)
  }

  sequence(table: TableSchema): string {
    return this.qualified(shortName('id_', table.name, ''))
  }

  qualified(name: string): string {
    return `${quote(this.schema)}.${quote(name)}`
  }
}

/** Within Postgres's 63 bytes, and different for each definition. */
export function shortName(prefix: string, name: string, definition: string): string {
  return `${prefix}${name.slice(0, 38)}_${fingerprint(name + definition).replaceAll('.', '')}`
}
