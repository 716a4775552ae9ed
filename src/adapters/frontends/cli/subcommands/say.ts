import { basename } from 'node:path'
import { checkLimit, LIMITS } from '../../../../domain/core/index.js'
import { readBytes, STDIN } from '../input.js'
import type { Subcommand } from '../terminal.js'

export const saySubcommand: Subcommand = {
  words: 'say',
  positionals: { topic_id: 'TOPIC', content: '[TEXT]' },
  summary: "Post a message. A Creative's id is its Main topic",
  examples: [
    'say 3 "The build is green"',
    'say 3 "For your eyes" --to reviewer',
    'say 3 "Before and after" --image old.png --image new.png',
    'say 3 - < report.md',
  ],
  command: 'message_post',
  standsFor: 'topic_message_create',
  omit: ['images'],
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

    const images = []
    for (const path of paths) {
      const data = (await readBytes(path, LIMITS.imageBytes)).toString('base64')
      images.push({ filename: path === STDIN ? 'image' : basename(path), data })
    }
    return terminal.answer('message_post', { ...args, ...(images.length > 0 && { images }) })
  },
}
