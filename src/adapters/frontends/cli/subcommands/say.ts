import { basename } from 'node:path'
import { checkLimit, fingerprint, LIMITS } from '../../../../domain/core/index.js'
import { requireImageType } from '../../../../domain/topics/index.js'
import { readBytes, STDIN } from '../input.js'
import { type Args, idOf, textOf } from '../subcommand.js'
import type { Subcommand, Terminal } from '../terminal.js'

/** Up to this much base64 fits one request, beside the longest text. */
const INLINE_CHARS = LIMITS.request.max / 4

interface ImageFile {
  readonly filename: string
  /** In base64. */
  readonly data: string
}

export const saySubcommand: Subcommand = {
  words: 'say',
  positionals: { topic_id: 'TOPIC', content: '[TEXT]' },
  summary: "Post a message. A Creative's id is its Main topic",
  examples: [
    'say 3 "The build is green"',
    'say 3 "For your eyes" --to reviewer',
    'say 3 "Agreed, between us" --reply-to 41',
    'say 3 "Before and after" --image old.png --image new.png',
    'say 3 - < report.md',
  ],
  command: 'message_post',
  standsFor: 'topic_message_create',
  omit: ['images', 'uploads'],
  flags: {
    image: {
      type: 'array',
      items: { type: 'string' },
      description: 'A PNG, JPEG, GIF, WebP, AVIF or SVG file to attach; repeat it for more',
    },
  },
  async run({ image = [], ...args }, terminal) {
    const paths = [image].flat().map(String)
    checkLimit(LIMITS.images, '--image', paths.length)

    const files: ImageFile[] = []
    for (const path of paths) {
      const filename = path === STDIN ? 'image' : basename(path)
      const bytes = await readBytes(path, LIMITS.imageBytes)
      requireImageType(filename, bytes.length, bytes)
      files.push({ filename, data: bytes.toString('base64') })
    }
    return terminal.answer('message_post', { ...args, ...(await attached(files, args, terminal)) })
  },
}

/** The arguments that attach the files. What would not fit one request is sent ahead. */
async function attached(
  files: readonly ImageFile[],
  args: Args,
  { workspace }: Terminal,
): Promise<Args> {
  if (files.length === 0) return {}
  if (files.reduce((sum, { data }) => sum + data.length, 0) <= INLINE_CHARS)
    return { images: files }

  const topic_id = idOf(args.topic_id)
  const key = textOf(args.once)
  const uploads: number[] = []
  for (const [at, file] of files.entries()) {
    // A retry has to get the same ids, or it would not be the same call.
    const once = key && `image ${at} of ${fingerprint(key)}`
    uploads.push((await workspace.call('image_upload', { topic_id, ...file, once })).upload_id)
  }
  return { uploads }
}
