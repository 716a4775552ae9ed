import { PleachError } from '../../ports/index.js'
import { defineCommand, field, type Scope, toBase64, unique } from '../core/index.js'
import { imageUrl } from './image-markers.js'
import { attachments, type Image, imageBytes, images } from './images.js'
import { address, audiencesOf, messages } from './messages.js'
import { seeTopics } from './topics.js'

export const readImage = defineCommand({
  name: 'image_read',
  description:
    'Get an attached image, in base64. An MCP client reads its URL as a resource instead.',
  reach: 'direct',
  input: () => ({ url: field.line("From the image's marker in a message") }),
  kind: 'read',
  async run({ url }, scope) {
    const token = /^.*assets\/([\w-]+)/.exec(url)?.[1] ?? ''
    const image = await images.first(scope.tx, { index: 'token', equal: [token] })
    if (!image || !(await isShownTo(scope, image))) {
      throw new PleachError(
        'not_found',
        'No image that you may see has this URL. Copy it whole from the marker in the message.',
      )
    }

    return withData(scope, image)
  },
})

export const readAsset = defineCommand({
  name: 'asset_read',
  description: 'Get an image by the secret part of its public URL. No other access is needed.',
  reach: 'local',
  secrets: ['token', 'url'],
  input: () => ({ token: field.line('What follows /assets/') }),
  kind: 'read',
  async run({ token }, scope) {
    const image = await images.first(scope.tx, { index: 'token', equal: [token] })
    if (image) return withData(scope, image)
    throw new PleachError('not_found', 'No image has this URL.')
  },
})

export interface ImageData extends Pick<Image, 'filename' | 'content_type' | 'size'> {
  readonly url: string
  /** In base64. */
  readonly data: string
}

async function withData({ tx, assetsUrl }: Scope, image: Image): Promise<ImageData> {
  const { filename, content_type, size } = image
  const { bytes } = await imageBytes.getKnown(tx, image.id)
  return { url: imageUrl(image, assetsUrl), filename, content_type, size, data: toBase64(bytes) }
}

async function isShownTo(scope: Scope, image: Image): Promise<boolean> {
  const { tx, actor } = scope
  const ids = (await attachments.find(tx, { index: 'image', equal: [image.id] })).map(
    (row) => row.message_id,
  )
  const mine = audiencesOf(actor, true)
  const addressed = (await address(tx, await messages.get(tx, ids))).filter(({ audiences }) =>
    audiences.some((one) => mine.includes(one)),
  )
  return (await seeTopics(scope, unique(addressed.map(({ message }) => message.topic_id)))).size > 0
}
