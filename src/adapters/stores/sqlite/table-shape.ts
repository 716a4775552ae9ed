import type { Row, TableSchema, Value } from '../../../ports/index.js'
import { indexColumns } from '../kit/ranges.js'
import { columnNames, quote } from '../sql/clauses.js'
import type { SqliteValue } from './cached-database.js'
import { tableSql, textIndexSql } from './names.js'

/** Kept for each table, since putting a statement's text together costs as much as running it. */
interface Shape {
  /** Quoted, as are all names here. */
  readonly name: string
  readonly grams: string
  readonly select: string
  readonly selectOne: string
  readonly columnsOf: (index: string) => readonly string[]
  /** `key` has to hold all that the text depends on. */
  readonly statement: (key: string, write: () => string) => string
  readonly toRow: (cells: SqliteValue[]) => Row
}

const shapes = new WeakMap<TableSchema, Shape>()

export function shapeOf(table: TableSchema): Shape {
  return kept(shapes, table, newShape)
}

function newShape(table: TableSchema): Shape {
  const name = tableSql(table)
  const columns = columnNames(table)
  const isBoolean = columns.map((column) => table.columns[column] === 'boolean')
  const blank = { ...Object.fromEntries(columns.map((column) => [column, 0])), id: 0 }
  const select = `SELECT ${columns.map((column) => `${name}.${quote(column)}`).join(', ')}`
  const indexes = new Map<string, string[]>()
  const statements = new Map<string, string>()
  return {
    name,
    grams: textIndexSql(table),
    select,
    selectOne: `${select} FROM ${name} WHERE id = ?`,
    columnsOf: (index) => kept(indexes, index, () => indexColumns(table, index).map(quote)),
    statement: (key, write) => kept(statements, key, write),
    toRow(cells) {
      const row: Record<string, Value> & { id: number } = { ...blank }
      for (let at = 0; at < columns.length; at++) {
        const cell = cells[at] ?? 0
        row[columns[at] ?? ''] = isBoolean[at] ? cell !== 0 : plain(cell)
      }
      return row
    },
  }
}

function kept<K, V>(
  all: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: (key: K) => V,
): V {
  let value = all.get(key)
  if (value === undefined) all.set(key, (value = make(key)))
  return value
}

/** The driver's `Buffer` as the plain bytes that the port speaks of. */
function plain(cell: SqliteValue): Value {
  return typeof cell === 'object' ? new Uint8Array(cell.buffer, cell.byteOffset, cell.length) : cell
}
