// A small product in two formats, whose steps use every kind of change.
import { eventLog, lastPlaces, pendingEvents } from '../../src/domain/core/events/log.js'
import { moduleRecords } from '../../src/domain/core/hosted/records.js'
import { appliedSteps, formatOf } from '../../src/domain/core/migrations/format.js'
import {
  addColumn,
  addIndex,
  addTable,
  backfill,
  renameColumn,
  rewrite,
} from '../../src/domain/core/migrations/migration.js'
import { openStore } from '../../src/domain/core/migrations/open-store.js'
import { defineModule } from '../../src/domain/core/modules/module.js'
import { integer, json, text } from '../../src/domain/core/tables/columns.js'
import { defineTable } from '../../src/domain/core/tables/table.js'

export const beds = defineTable('beds', { columns: { name: text } })
export const oldShrubs = defineTable('shrubs', {
  columns: { bed_id: integer, title: text, place: integer },
  indexes: { title: ['title'] },
  searchable: 'title',
})
export const shrubs = defineTable('shrubs', {
  columns: {
    bed_id: integer,
    name: text,
    place: integer,
    height: integer,
    colours: json<string[]>(),
    slug: text,
  },
  indexes: { title: ['name'] },
  unique: { slug: ['slug'], place: ['place'] },
  searchable: 'name',
})
export const tallies = defineTable('tallies', { columns: { shrubs: integer } })

export const STEPS = [
  {
    format: 2,
    name: 'columns',
    changes: [addColumn(shrubs, 'height', 30), addColumn(shrubs, 'colours', ['green'])],
  },
  { format: 2, name: 'rename', changes: [renameColumn(shrubs, { from: 'title', to: 'name' })] },
  {
    format: 2,
    name: 'slugs',
    changes: [
      addColumn(shrubs, 'slug', ''),
      backfill(shrubs, 'slug', async ({ id, bed_id, name, colours }, tx) =>
        [(await beds.getKnown(tx, bed_id)).name, colours[0], name, id].join('-'),
      ),
      addIndex(shrubs, 'slug'),
    ],
  },
  {
    format: 2,
    name: 'places',
    changes: [
      backfill(shrubs, 'place', ({ id, place }) => place * 10 + id),
      addIndex(shrubs, 'place'),
    ],
  },
  {
    format: 2,
    name: 'tallies',
    changes: [
      addTable(tallies),
      rewrite(async (tx) => {
        await tallies.insert(tx, [{ shrubs: await shrubs.count(tx, { index: 'id' }) }])
      }),
    ],
  },
]

/** What upgrades and restores write, whatever the product. */
const CORE_TABLES = [appliedSteps, moduleRecords, pendingEvents, eventLog, lastPlaces]

export function gardenFormat(migrations = STEPS, { version = 2, tables = [shrubs, tallies] } = {}) {
  return formatOf(version, [
    defineModule({ name: 'core', tables: CORE_TABLES, commands: [] }),
    defineModule({ name: 'garden', tables: [beds, ...tables], migrations, commands: [] }),
  ])
}

export const FIRST = { version: 1, tables: [beds.schema, oldShrubs.schema] }
export const SECOND = gardenFormat()

export const OLD_ROWS = {
  beds: [{ id: 1, name: 'north' }],
  shrubs: [
    { id: 1, bed_id: 1, title: 'box', place: 7 },
    { id: 2, bed_id: 1, title: 'box', place: 7 },
    { id: 5, bed_id: 1, title: 'holly', place: 0 },
  ],
}

const added = { bed_id: 1, height: 30, colours: '["green"]' }
export const NEW_ROWS = {
  beds: OLD_ROWS.beds,
  shrubs: [
    { ...added, id: 1, name: 'box', place: 71, slug: 'north-green-box-1' },
    { ...added, id: 2, name: 'box', place: 72, slug: 'north-green-box-2' },
    { ...added, id: 5, name: 'holly', place: 5, slug: 'north-green-holly-5' },
  ],
  tallies: [{ shrubs: 3 }],
}

/** Leaves a closed store of format 1. */
export async function fillOldStore(store) {
  await store.open(FIRST)
  await store.write(async (tx) => {
    for (const table of FIRST.tables) await tx.insert(table, OLD_ROWS[table.name])
  })
  await store.close()
}

/** Without the ids of tallies, in which a failed attempt may leave a gap. */
export function rowsIn(store, { tables }) {
  return store.read(async (tx) => {
    const rows = {}
    for (const table of tables.filter((one) => !CORE_TABLES.some(({ schema }) => schema === one))) {
      const ids = table.name === 'tallies' ? [] : ['id']
      const columns = [...ids, ...Object.keys(table.columns)]
      rows[table.name] = (await tx.find(table, { index: 'id' })).map((row) =>
        Object.fromEntries(columns.map((column) => [column, row[column]])),
      )
    }
    return rows
  })
}

/** The rows as the code of format 1 finds them, or `newer` if it is refused. */
export async function oldRowsIn(store) {
  try {
    await store.open(FIRST)
    return await rowsIn(store, FIRST)
  } catch (error) {
    if (error.kind === 'newer') return error.kind
    throw error
  } finally {
    await store.close()
  }
}

/** The rows once the store has been opened in format 2. */
export async function newRowsIn(store, onUpgrade?) {
  try {
    return await rowsIn(await openStore(store, SECOND, onUpgrade), SECOND)
  } finally {
    await store.close()
  }
}
