import { PleachError, type Writer } from '../../../ports/index.js'
import { allows } from '../../access/index.js'
import {
  type Actor,
  boolean,
  bytes,
  defineTable,
  field,
  integer,
  quoted,
  type RowOf,
  type Scope,
  step,
  text,
} from '../../core/index.js'

/** What one call carries. */
export const CHUNK_BYTES = 512 * 1024

export const fileStores = defineTable('file_stores', {
  columns: { name: text, file_count: integer, byte_count: integer },
  unique: { name: ['name'] },
})

/** An upload is a file that is not `whole` yet. Nobody sees it, and it replaces nothing. */
export const files = defineTable('files', {
  columns: {
    store: text,
    name: text,
    whole: boolean,
    size: integer,
    created_by: integer,
    created_at: integer,
  },
  indexes: { name: ['whole', 'store', 'name'] },
})

/**
 * Where each chunk belongs. Kept apart from the bytes, so that removing a file does not load them.
 */
export const fileChunks = defineTable('file_chunks', {
  columns: { file_id: integer, start: integer },
  indexes: { file: ['file_id', 'start'] },
})

/** By the id of their chunk. */
export const chunkBytes = defineTable('chunk_bytes', { columns: { bytes } })

export type FileStore = RowOf<typeof fileStores>
export type StoredFile = RowOf<typeof files>

export const storeName = () =>
  field
    .line('The file store')
    .refine(
      (name) => /^[a-z0-9][a-z0-9_-]{0,63}$/.test(name),
      'must be 1 to 64 of a-z, 0-9, - and _',
    )

/** It is only ever a key. Still, a name that would climb out of a folder must not reach a caller's disk. */
export const fileName = () =>
  field
    .line('Its name in the store, with / between folders')
    .overwrite((name) => name.normalize('NFC'))
    .refine(
      (name) => !name.includes('\\') && name.split('/').every((part) => !/^\.{0,2}$/.test(part)),
      'must be a relative name, with no .. or empty part',
    )

/** File stores belong to the whole workspace, so the workspace-wide level decides. */
export function requireFileAccess(actor: Actor, needed: 'read' | 'write'): void {
  if (allows(actor.access, needed)) return
  throw new PleachError(
    'forbidden',
    `File stores need ${needed} access to the workspace, and you have ${actor.access}. Ask an operator.`,
  )
}

export function storeNamed({ tx }: Scope, name: string): Promise<FileStore | undefined> {
  return fileStores.first(tx, { index: 'name', equal: [name] })
}

export function fileNamed(
  { tx }: Scope,
  store: string,
  name: string,
): Promise<StoredFile | undefined> {
  return files.first(tx, { index: 'name', equal: [true, store, name] })
}

export async function requireFile(scope: Scope, store: string, name: string): Promise<StoredFile> {
  const file = await fileNamed(scope, store, name)
  if (file) return file
  throw new PleachError('not_found', `The file store ${store} has no file ${quoted(name)}.`, {
    next: [step('See the stores', 'filestore')],
  })
}

export async function eraseFiles(tx: Writer, doomed: readonly StoredFile[]): Promise<void> {
  const chunks = await fileChunks.find(tx, { index: 'file', equal: [doomed.map(({ id }) => id)] })
  await chunkBytes.delete(tx, chunks)
  await fileChunks.delete(tx, chunks)
  await files.delete(tx, doomed)
}

/** A store is created with its first file. */
export async function adjustStoreTotals(
  scope: Scope<Writer>,
  name: string,
  count: number,
  size: number,
): Promise<void> {
  const store =
    (await storeNamed(scope, name)) ??
    (await fileStores.insertOne(scope.tx, { name, file_count: 0, byte_count: 0 }))
  await fileStores.update(scope.tx, [
    { id: store.id, file_count: store.file_count + count, byte_count: store.byte_count + size },
  ])
}
