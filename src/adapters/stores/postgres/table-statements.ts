import type { ColumnType, TableSchema } from '../../../ports/index.js'
import { quote } from '../sql/clauses.js'
import { sparseCondition } from '../sql/sparse.js'
import { FOLDED, INDEX_PREFIX, type Names, shortName, sortColumns } from './names.js'
import { PAIRS } from './pairs.js'

const COLUMN_SQL: Record<ColumnType, string> = {
  integer: 'bigint NOT NULL DEFAULT 0',
  real: 'double precision NOT NULL DEFAULT 0',
  // "C" sorts by bytes, which in UTF-8 is by code point.
  text: `text COLLATE "C" NOT NULL DEFAULT ''`,
  boolean: 'boolean NOT NULL DEFAULT false',
  bytes: "bytea NOT NULL DEFAULT ''",
}

/** What brings a table to its declared shape. `parts` are the names of the columns and indexes that the table has now. */
export function tableStatements(
  names: Names,
  table: TableSchema,
  parts: readonly string[],
  trigrams: string | undefined,
): string[] {
  const name = names.table(table)
  const columns = Object.entries({
    ...table.columns,
    ...(table.searchable && { [FOLDED]: 'text' as const }),
  })
    .filter(([column]) => !parts.includes(column))
    .map(([column, type]) => `${quote(column)} ${COLUMN_SQL[type]}`)
  const shaping =
    parts.length > 0
      ? columns.map((column) => `ALTER TABLE ${name} ADD COLUMN ${column}`)
      : [
          `CREATE TABLE ${name} (${['id bigint PRIMARY KEY', ...columns].join(', ')})`,
          `CREATE SEQUENCE ${names.sequence(table)} OWNED BY ${name}.id`,
        ]

  const indexes = Object.entries(table.indexes).map(([index, { unique }]) => {
    const keys = sortColumns(table, index).slice(0, unique ? -1 : undefined)
    const condition = sparseCondition(table, index)
    const on = `(${keys.join(', ')})${condition ? ` WHERE ${condition}` : ''}`
    return { index, kind: unique ? 'UNIQUE INDEX' : 'INDEX', on }
  })
  if (table.searchable && trigrams)
    indexes.push({ index: 'trigrams', kind: 'INDEX', on: `USING gin (${FOLDED} ${trigrams})` })
  if (table.searchable)
    indexes.push({ index: 'pairs', kind: 'INDEX', on: `USING gin ((${PAIRS}))` })
  const wanted = indexes.map(({ index, kind, on }) => ({
    kind,
    on,
    id: shortName(INDEX_PREFIX, `${table.name}_${index}`, kind + on),
  }))
  const outdated = parts.filter(
    (part) =>
      part.startsWith(INDEX_PREFIX) &&
      !(part in table.columns) &&
      !wanted.some(({ id }) => id === part),
  )

  return [
    ...shaping,
    ...outdated.map((index) => `DROP INDEX IF EXISTS ${names.qualified(index)}`),
    ...wanted
      .filter(({ id }) => !parts.includes(id))
      .map(({ id, kind, on }) => `CREATE ${kind} ${quote(id)} ON ${name} ${on}`),
  ]
}
