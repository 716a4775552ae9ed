import { PleachError, type Writer } from '../../ports/index.js'
import { byId, defineTable, integer, LIMITS, present, type WriteScope } from '../core/index.js'
import type { Upload } from './image-field.js'
import { deleteImages, type Image, images, storeImages } from './images.js'

const KEPT_MS = 24 * 60 * 60 * 1000

/** For each actor: enough for two full messages. A further one pushes out the oldest. */
const MOST_KEPT = LIMITS.images.max * 2

/** Each upload clears away this many old ones, so that they never pile up. */
const SWEEP = 20

/** The images that wait for their message, by the id of the image. */
export const uploads = defineTable('uploads', {
  columns: { actor_id: integer, topic_id: integer, created_at: integer },
  indexes: { actor: ['actor_id'], topic: ['topic_id'], age: ['created_at'] },
})

export async function keepUpload(
  scope: WriteScope,
  topicId: number,
  upload: Upload,
): Promise<Image> {
  const { tx, actor, now } = scope
  await dropUploads(
    tx,
    await uploads.find(tx, { index: 'age', lte: [now - KEPT_MS], limit: SWEEP }),
  )
  const own = await uploads.find(tx, { index: 'actor', equal: [actor.id], descending: true })
  await dropUploads(tx, own.slice(MOST_KEPT - 1))

  const image = present((await storeImages(scope, [upload]))[0], 'uploaded image')
  await uploads.insert(tx, [
    { id: image.id, actor_id: actor.id, topic_id: topicId, created_at: now },
  ])
  return image
}

/** The caller's uploads to this topic, in the order of the ids, for a message that is being posted. */
export async function takeUploads(
  { tx, actor, now }: WriteScope,
  topicId: number,
  ids: readonly number[],
): Promise<Image[]> {
  if (ids.length === 0) return []

  const own = (await uploads.get(tx, ids)).filter(
    (row) =>
      row.actor_id === actor.id && row.topic_id === topicId && row.created_at > now - KEPT_MS,
  )
  const missing = ids.find((id) => !own.some((row) => row.id === id))
  if (missing !== undefined) {
    throw new PleachError(
      'not_found',
      `You have no upload ${missing} in topic ${topicId}. An upload serves one message, within a day. Send the image again.`,
    )
  }

  await uploads.delete(tx, own)
  const found = byId(await images.get(tx, ids))
  return ids.map((id) => present(found.get(id), 'uploaded image'))
}

export async function dropUploads(tx: Writer, rows: readonly { id: number }[]): Promise<void> {
  await uploads.delete(tx, rows)
  await deleteImages(tx, rows)
}
