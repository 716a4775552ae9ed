import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import {
  checkLimit,
  defineCommand,
  field,
  fromBase64,
  LIMITS,
  quoted,
  toBase64,
  type WriteScope,
} from '../../core/index.js'
import {
  adjustStoreTotals,
  chunkBytes,
  eraseFiles,
  fileChunks,
  fileName,
  fileNamed,
  files,
  requireFile,
  requireFileAccess,
  type StoredFile,
  storeName,
} from './files.js'

const ABANDONED_MS = 86_400_000

export const writeFile = defineCommand({
  name: 'file_write',
  description:
    'Send one chunk of a file. Bytes would cross a tool call as text, so this is for "pleach files put" and for programs.',
  reach: 'direct',
  destructive: true,
  input: () => ({
    store: storeName(),
    name: fileName(),
    data: z.string().describe('The bytes, in base64'),
    upload_id: field.id('From the answer to the first chunk').optional(),
    offset: z.int().min(0).default(0).describe('How many bytes came before'),
    last: field
      .flag('With the last chunk the file appears, in place of any of its name')
      .default(true),
  }),
  kind: 'write',
  async run({ store, name, data, upload_id, offset, last }, scope) {
    const { tx } = scope
    requireFileAccess(scope.actor, 'write')
    const bytes = fromBase64(data)
    if (!bytes)
      throw new PleachError('invalid', 'data is not base64. Encode the bytes, with no prefix.')
    checkLimit(LIMITS.chunkBytes, 'This chunk', bytes.length)
    checkLimit(LIMITS.fileBytes, quoted(name), offset + bytes.length)

    const upload =
      upload_id === undefined
        ? await begin(scope, store, name)
        : await requireUpload(scope, upload_id, store, name)
    if (offset !== upload.size)
      throw new PleachError(
        'conflict',
        `The upload holds ${upload.size} bytes, not ${offset}. Go on from there.`,
        { details: { offset: upload.size } },
      )
    if (bytes.length > 0) {
      const chunk = await fileChunks.insertOne(tx, { file_id: upload.id, start: offset })
      await chunkBytes.insert(tx, [{ id: chunk.id, bytes }])
    }

    const size = offset + bytes.length
    if (last) {
      const replaced = await fileNamed(scope, store, name)
      await eraseFiles(tx, replaced ? [replaced] : [])
      await adjustStoreTotals(scope, store, replaced ? 0 : 1, size - (replaced?.size ?? 0))
    }
    await files.update(tx, [{ id: upload.id, size, whole: last }])
    return { success: true, store, name, size, ...(!last && { upload_id: upload.id }) }
  },
})

export const readFile = defineCommand({
  name: 'file_read',
  description:
    'Get one chunk of a file. Bytes would cross a tool call as text, so this is for "pleach files get" and for programs.',
  reach: 'direct',
  input: () => ({
    store: storeName(),
    name: fileName(),
    offset: z.int().min(0).default(0).describe('next_offset of the chunk before'),
    file_id: field
      .id('From the first chunk, so that a file that is replaced meanwhile is noticed')
      .optional(),
  }),
  kind: 'read',
  async run({ store, name, offset, file_id }, scope) {
    requireFileAccess(scope.actor, 'read')
    const { id, size } = await requireFile(scope, store, name)
    if ((file_id ?? id) !== id)
      throw new PleachError(
        'conflict',
        `${quoted(name)} was replaced while it was being read. Start again.`,
      )
    if (offset > size)
      throw new PleachError(
        'invalid',
        `offset is past the end of the file, which has ${size} bytes.`,
      )

    const chunk = await fileChunks.first(scope.tx, {
      index: 'file',
      equal: [id],
      lte: [offset],
      descending: true,
    })
    const bytes = chunk
      ? (await chunkBytes.getKnown(scope.tx, chunk.id)).bytes.subarray(offset - chunk.start)
      : new Uint8Array()
    const end = offset + bytes.length
    return { file_id: id, size, data: toBase64(bytes), next_offset: end < size ? end : null }
  },
})

/** Each new upload clears away one that was never finished. */
async function begin(
  { tx, actor, now }: WriteScope,
  store: string,
  name: string,
): Promise<StoredFile> {
  const unfinished = await files.find(tx, { index: 'name', equal: [false], limit: 100 })
  await eraseFiles(
    tx,
    unfinished.filter((file) => file.created_at < now - ABANDONED_MS).slice(0, 1),
  )
  return files.insertOne(tx, {
    store,
    name,
    whole: false,
    size: 0,
    created_by: actor.id,
    created_at: now,
  })
}

async function requireUpload(
  { tx, actor }: WriteScope,
  id: number,
  store: string,
  name: string,
): Promise<StoredFile> {
  const upload = await files.getOne(tx, id)
  if (
    upload &&
    !upload.whole &&
    upload.created_by === actor.id &&
    upload.store === store &&
    upload.name === name
  )
    return upload
  throw new PleachError(
    'not_found',
    `You have no upload ${id} of this file. Start again, without upload_id.`,
  )
}
