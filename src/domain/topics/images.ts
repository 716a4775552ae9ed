import type { Reader, Writer } from '../../ports/index.js'
import {
  byId,
  bytes,
  defineTable,
  groupBy,
  integer,
  type RowOf,
  text,
  unique,
  type WriteScope,
} from '../core/index.js'
import type { Upload } from './image-field.js'

export const images = defineTable('images', {
  columns: { token: text, filename: text, content_type: text, size: integer },
  unique: { token: ['token'] },
})

/** By the id of their image. */
export const imageBytes = defineTable('image_bytes', { columns: { bytes } })

/** A branch attaches the same image again, so its bytes are stored once. */
export const attachments = defineTable('attachments', {
  columns: { message_id: integer, image_id: integer },
  indexes: { message: ['message_id'], image: ['image_id'] },
})

export type Image = RowOf<typeof images>

export async function storeImages(
  { tx, services }: WriteScope,
  uploads: readonly Upload[],
): Promise<Image[]> {
  const stored: Image[] = []
  for (const { filename, content_type, bytes: data } of uploads) {
    const image = await images.insertOne(tx, {
      token: services.random.token(),
      filename,
      content_type,
      size: data.length,
    })
    await imageBytes.insert(tx, [{ id: image.id, bytes: data }])
    stored.push(image)
  }
  return stored
}

/** Gives the images of any of the messages, in the order in which they were attached. */
export async function loadImages(
  tx: Reader,
  messageIds: readonly number[],
): Promise<(messageId: number) => Image[]> {
  const rows = await attachments.find(tx, { index: 'message', equal: [messageIds] })
  const found = byId(await images.get(tx, unique(rows.map((row) => row.image_id))))
  const byMessage = groupBy(rows, (row) => row.message_id)
  return (id) => byMessage.get(id)?.flatMap((row) => found.get(row.image_id) ?? []) ?? []
}

/** An image goes with the last message that has it. */
export async function detachImages(tx: Writer, messageIds: readonly number[]): Promise<void> {
  const rows = await attachments.find(tx, { index: 'message', equal: [messageIds] })
  await attachments.delete(tx, rows)

  const ids = unique(rows.map((row) => row.image_id))
  const kept = await attachments.find(tx, { index: 'image', equal: [ids] })
  const unused = ids.filter((id) => !kept.some((row) => row.image_id === id)).map((id) => ({ id }))
  await deleteImages(tx, unused)
}

export async function deleteImages(tx: Writer, rows: readonly { id: number }[]): Promise<void> {
  await images.delete(tx, rows)
  await imageBytes.delete(tx, rows)
}
