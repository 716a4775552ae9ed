import type { TableSchema } from '../../../ports/index.js'
import { belongsTo, boolean, bytes, integer, json, oneOf, real, text } from '../tables/columns.js'
import {
  type Columns,
  defineTable,
  type Definition,
  type FieldsOf,
  type Table,
} from '../tables/table.js'

/** No table, command, subject of events or kind of attention of pleach's own will ever begin with this. */
export const HOST_PREFIX = 'host_'

export function isHostTable({ name }: TableSchema): boolean {
  return name.startsWith(HOST_PREFIX)
}

/** The types of a table's columns. There is no null: "none" is 0 or the empty text. */
export const column = { integer, real, text, boolean, bytes, oneOf, json, belongsTo }

/** A table for a host's module. Each row also has an `id`. The store calls it `host_NAME`. */
export function defineHostTable<
  C extends Columns,
  Index extends string = never,
  Unique extends string = never,
>(name: string, definition: Definition<C, Index, Unique>): Table<FieldsOf<C>, Index | Unique> {
  return defineTable(HOST_PREFIX + name, definition)
}
