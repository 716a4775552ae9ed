import type { TableFacts } from '../tables/table.js'
import { EMPTY_VALUES } from '../tables/values.js'
import { quoted } from '../text/words.js'
import { indexOn, OWNERS } from './belongings.js'
import { HOST_PREFIX, isHostTable } from './host-table.js'

/** Short enough for Postgres. Stores make names of their own with two underscores in a row. */
const NAME = /^(?=.{1,40}$)[a-z][a-z0-9]*(_[a-z0-9]+)*$/

export const NAME_RULE = 'Use up to 40 of a-z, 0-9 and single underscores, beginning with a letter'

/** Every table has the first, and SQLite or Postgres keeps the others for itself. */
const TAKEN_COLUMNS = ['id', 'rowid', 'tableoid', 'xmin', 'xmax', 'cmin', 'cmax', 'ctid']

export function isName(name: unknown): boolean {
  return typeof name === 'string' && NAME.test(name)
}

/** Why some store could not hold a host's table, and the way out. */
export function tableFault({ schema, belongsTo = {} }: TableFacts): string | undefined {
  const { name, columns, indexes, searchable } = schema
  if (!isHostTable(schema) || !isName(name.slice(HOST_PREFIX.length)))
    return `${quoted(name.replace(HOST_PREFIX, ''))} cannot name a table. ${NAME_RULE}`
  if (Object.keys(columns).length === 0) return `${name} has no column. Give it one`

  for (const [column, type] of Object.entries(columns)) {
    if (!isName(column)) return `${quoted(column)} cannot name a column of ${name}. ${NAME_RULE}`
    if (TAKEN_COLUMNS.includes(column))
      return `${name} cannot declare the column ${column}, which stores keep for themselves. Rename it or leave it out`
    if (!Object.hasOwn(EMPTY_VALUES, type))
      return `the column ${column} of ${name} has no type. Give it one such as column.text or column.json()`
  }

  for (const [index, { columns: keys }] of Object.entries(indexes)) {
    if (!isName(index) || index === 'id')
      return `${quoted(index)} cannot name an index of ${name}. ${NAME_RULE}, other than id`
    if (
      keys.length === 0 ||
      keys.some((key) => !Object.hasOwn(columns, key) || columns[key] === 'bytes')
    )
      return `the index ${index} of ${name} must list some of the table's columns, and none of bytes`
  }

  if (searchable !== undefined && columns[searchable] !== 'text')
    return `the searchable column of ${name} must be one of its text columns`

  for (const [column, owner] of Object.entries(belongsTo)) {
    if (!OWNERS.includes(owner))
      return `the column ${column} of ${name} cannot belong to ${quoted(owner)}. Use one of ${OWNERS.join(', ')}`
    if (indexOn(schema, column) === undefined)
      return `the column ${column} of ${name} belongs to a ${owner}, so an index must begin with it. Add indexes: { ${owner}: ['${column}'] }`
  }
  return undefined
}
