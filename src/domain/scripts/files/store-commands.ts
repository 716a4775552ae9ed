import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { counted, defineCommand, isoTime, RANGES, step } from '../../core/index.js'
import {
  adjustStoreTotals,
  eraseFiles,
  fileName,
  files,
  fileStores,
  requireFile,
  requireFileAccess,
  storeName,
  storeNamed,
} from './files.js'

const PAGE = RANGES.pageRows.most

const afterField = () =>
  z.string().optional().describe(`Go on after this name; a list holds ${PAGE}`)

export const listStores = defineCommand({
  name: 'filestore',
  description: 'List the file stores, each with how many files and bytes it holds.',
  group: 'scripts',
  input: () => ({ after: afterField() }),
  kind: 'read',
  async run(input, { tx, actor }) {
    requireFileAccess(actor, 'read')
    const rows = await fileStores.find(tx, {
      index: 'name',
      gt: [input.after ?? ''],
      limit: PAGE + 1,
    })
    const stores = rows
      .slice(0, PAGE)
      .map(({ name, file_count, byte_count }) => ({ name, files: file_count, bytes: byte_count }))
    return {
      stores,
      ...(rows.length > PAGE && {
        next: [step('There are more', 'filestore', { after: stores.at(-1)?.name })],
      }),
    }
  },
  render: ({ stores }) =>
    stores
      .map(
        (store) =>
          `${store.name}: ${counted(store.files, 'file')}, ${counted(store.bytes, 'byte')}`,
      )
      .join('\n') || 'No file stores.',
})

export const listFiles = defineCommand({
  name: 'file_list',
  description:
    'List the files of a store. This is "pleach files list"; a tool sees the stores with filestore.',
  reach: 'direct',
  input: () => ({ store: storeName(), after: afterField() }),
  kind: 'read',
  async run({ store, after: from = '' }, scope) {
    requireFileAccess(scope.actor, 'read')
    if (!(await storeNamed(scope, store)))
      throw new PleachError('not_found', `There is no file store ${store}.`, {
        next: [step('See the stores', 'filestore')],
      })

    const rows = await files.find(scope.tx, {
      index: 'name',
      equal: [true, store],
      gt: [from],
      limit: PAGE + 1,
    })
    const listed = rows
      .slice(0, PAGE)
      .map(({ name, size, created_at }) => ({ name, size, updated_at: isoTime(created_at) }))
    return {
      files: listed,
      ...(rows.length > PAGE && {
        next: [step('There are more', 'file_list', { store, after: listed.at(-1)?.name })],
      }),
    }
  },
  render: (answer) =>
    answer.files.map(({ name, size }) => `${name}: ${counted(size, 'byte')}`).join('\n') ||
    'No files.',
})

export const removeFile = defineCommand({
  name: 'file_remove',
  description: 'Remove a file from a store, for good. This is "pleach files remove".',
  reach: 'direct',
  destructive: true,
  input: () => ({ store: storeName(), name: fileName() }),
  kind: 'write',
  async run({ store, name }, scope) {
    requireFileAccess(scope.actor, 'write')
    const file = await requireFile(scope, store, name)
    await eraseFiles(scope.tx, [file])
    await adjustStoreTotals(scope, store, -1, -file.size)
    return { success: true, store, name }
  },
  render: ({ store, name }) => `Removed ${name} from ${store}.`,
})
