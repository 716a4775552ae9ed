import type { IndexSchema, Store, TableSchema } from '../../ports/index.js'
import { nth, seed } from './fixtures.js'
import { assertRows, need } from './needs.js'
import type { StoreCase } from './rig.js'
import { SIZES } from './sizes.js'

/** A table of integers, with the indexes that are named. */
function tableOf(
  name: string,
  columns: readonly string[],
  indexes: readonly (readonly [string, string[]])[],
): TableSchema {
  const declared = indexes.map(([index, on]): [string, IndexSchema] => [
    index,
    { columns: on, unique: false },
  ])
  return {
    name,
    columns: Object.fromEntries(columns.map((column) => [column, 'integer'])),
    indexes: Object.fromEntries(declared),
  }
}

/** Each column has an index of its own name. */
function tableOfNames(name: string, names: readonly string[]): TableSchema {
  return tableOf(
    name,
    names,
    names.map((column) => [column, [column]]),
  )
}

/** Writes a different value to each column, and finds the row by all of each index. */
async function assertUsable(store: Store, table: TableSchema): Promise<void> {
  const cellsFrom = (first: number) =>
    Object.fromEntries(Object.keys(table.columns).map((column, at) => [column, first + at]))
  const { id } = nth(await seed(store, table, [cellsFrom(0)]))
  const cells = cellsFrom(100)
  await store.write((tx) => tx.update(table, [{ ...cells, id }]))

  await store.read(async (tx) => {
    for (const [index, { columns }] of Object.entries(table.indexes)) {
      const equal = columns.map((column) => Number(cells[column]))
      assertRows(`the index ${index}`, await tx.find(table, { index, equal }), [{ ...cells, id }])
    }
  })
}

function shapes(needs: string, suspects: string, tables: TableSchema[]): StoreCase {
  return need({ needs, suspects, tables }, async (_, reopen) => {
    // The second opening has to know again all that the first one made.
    const store = await reopen()
    for (const table of tables) await assertUsable(store, table)
  })
}

const WIDE = Array.from({ length: SIZES.columns }, (_, at) => `column_${at}`)
const LONG_NAMES = ['a', 'b'].map((end) => end.padStart(SIZES.nameChars, 'long_name_'))

/** Columns of pleach's own tables. */
const RESERVED = 'key trigger before after change call start level position status'.split(' ')

export const TABLE_SHAPE_CASES: readonly StoreCase[] = [
  shapes(
    `${SIZES.columns} columns in a table, and ${SIZES.indexes} indexes of ${SIZES.indexColumns} columns`,
    "DynamoDB's 5 local indexes, an engine whose keys have two parts",
    [
      tableOf(
        'wide',
        WIDE,
        Array.from({ length: SIZES.indexes }, (_, at) => [
          `index_${at}`,
          WIDE.slice(at, at + SIZES.indexColumns),
        ]),
      ),
    ],
  ),

  shapes(
    `names of ${SIZES.nameChars} characters that differ only at their end`,
    "Oracle's 30 or Postgres's 63 bytes, once an index is named after its table; an index name that two tables share",
    LONG_NAMES.map((name) => tableOfNames(name, LONG_NAMES)),
  ),

  shapes('names that are reserved words', 'a name that is not quoted', [
    tableOfNames('order', RESERVED),
  ]),
]
