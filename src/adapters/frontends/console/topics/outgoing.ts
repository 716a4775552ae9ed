import { isRecord, quoted } from '../../../../domain/core/index.js'
import { PleachError } from '../../../../ports/index.js'
import type { Answer } from '../api/calls.js'
import { change } from '../api/live.js'

/** Who is to see a message. With neither `to` nor `replyTo`, everyone does. */
export interface Audience {
  readonly label: string
  readonly to?: number
  /** A private message, whose parties it is for. */
  readonly replyTo?: number
}

export const EVERYONE: Audience = { label: 'Everyone' }

export interface Attached {
  readonly file: File
  /** Once the server has it. Sent again, the message is then the very same call. */
  uploadId?: number
}

/** A message that is not posted yet. */
export interface Outgoing {
  readonly text: string
  readonly audience: Audience
  readonly images: readonly Attached[]
}

export function isEmpty({ text, images }: Outgoing): boolean {
  return text.trim() === '' && images.length === 0
}

/** Each image goes in a request of its own, since one could not hold them all. */
export async function deliver(
  topic_id: number,
  { text, audience, images }: Outgoing,
): Promise<Answer<'message_post'>> {
  const uploads: number[] = []
  for (const image of images) uploads.push((image.uploadId ??= await upload(topic_id, image.file)))

  const to = audience.to === undefined ? undefined : [String(audience.to)]
  try {
    return await change('message_post', {
      topic_id,
      content: text,
      uploads,
      to,
      reply_to: audience.replyTo,
    })
  } catch (error) {
    // The server keeps an upload for only so long.
    if (error instanceof PleachError && error.code === 'not_found')
      for (const image of images) image.uploadId = undefined
    throw error
  }
}

/** What of it can be kept as text: all but the images. */
export function toStored({ text, audience }: Outgoing): unknown {
  return { text, ...audience }
}

export function fromStored(stored: unknown): Outgoing {
  const { text, label, to, replyTo } = isRecord(stored) ? stored : {}
  const audience = {
    label: typeof label === 'string' ? label : EVERYONE.label,
    to: typeof to === 'number' ? to : undefined,
    replyTo: typeof replyTo === 'number' ? replyTo : undefined,
  }
  return { text: typeof text === 'string' ? text : '', audience, images: [] }
}

async function upload(topic_id: number, file: File): Promise<number> {
  const data = await base64Of(file)
  return (await change('image_upload', { topic_id, filename: file.name, data })).upload_id
}

/** By the browser, since encoding 10 MB in script would freeze the page. */
function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.addEventListener('loadend', () => {
      const url = reader.result
      if (typeof url === 'string') resolve(url.slice(url.lastIndexOf(',') + 1))
      else reject(new Error(`The image ${quoted(file.name)} cannot be read. Attach it again.`))
    })
    reader.readAsDataURL(file)
  })
}
