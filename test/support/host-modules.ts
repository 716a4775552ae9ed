// A host's module in two versions, whose steps use every kind of change.
import * as z from 'zod'
import {
  addColumn,
  addIndex,
  backfill,
  column,
  defineCommand,
  defineModule,
  defineTable,
  renameColumn,
  rewrite,
} from '../../src/composition/index.js'

const belonging = {
  creative_id: column.belongsTo('creative'),
  message_id: column.belongsTo('message'),
}
const indexes = { creative: ['creative_id'], message: ['message_id'] }

export const NOTES = { columns: { ...belonging, body: column.text }, indexes }
export const oldNotes = defineTable('notes', NOTES)

export const notes = defineTable('notes', {
  columns: { ...belonging, text: column.text, labels: column.json(), slug: column.text },
  indexes,
  unique: { slug: ['slug'] },
  searchable: 'text',
})
const tallies = defineTable('tallies', { columns: { notes: column.integer } })

/** `rows_add` and `rows_list`, by which a test reaches any of the tables. */
export function rowCommands(...tables) {
  const tableOf = (name) => tables.find(({ schema }) => schema.name === `host_${name}`)
  const table = z.string().default('notes')
  return [
    defineCommand({
      name: 'rows_add',
      description: 'Add a row.',
      input: { table, row: z.record(z.string(), z.unknown()) },
      kind: 'write',
      run: ({ table: name, row }, { tx }) =>
        tableOf(name).insertOne(tx, { creative_id: 0, message_id: 0, ...row }),
    }),
    defineCommand({
      name: 'rows_list',
      description: 'List the rows.',
      input: { table },
      kind: 'read',
      run: ({ table: name }, { tx }) => tableOf(name).find(tx, { index: 'id' }),
    }),
  ]
}

export const moduleWith = (tables, more = {}) =>
  defineModule({ name: 'notebook', tables, commands: rowCommands(...tables), ...more })

export const FIRST = moduleWith([oldNotes])

export const SECOND = moduleWith([notes, tallies], {
  migrations: [
    { name: 'text', changes: [renameColumn(notes, { from: 'body', to: 'text' })] },
    { name: 'labels', changes: [addColumn(notes, 'labels', ['old'])] },
    {
      name: 'slugs',
      changes: [
        addColumn(notes, 'slug', ''),
        backfill(notes, 'slug', ({ id, text }) => `${id}-${text}`),
        addIndex(notes, 'slug'),
      ],
    },
    {
      name: 'tallies',
      changes: [
        rewrite(async (tx) => {
          await tallies.insert(tx, [{ notes: await notes.count(tx, { index: 'id' }) }])
        }),
      ],
    },
  ],
})

export async function backupOf(workspace) {
  let text = ''
  await workspace.backup(() => {
    text = ''
    return (chunk) => void (text += chunk)
  })
  return text
}

export async function trash(workspace, id) {
  await workspace.call('creative_batch_service', { operations: [{ action: 'delete', id }] })
}
