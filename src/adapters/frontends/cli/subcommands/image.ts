import { writeFileSync } from 'node:fs'
import { counted } from '../../../../domain/core/index.js'
import { PleachError } from '../../../../ports/index.js'
import { codeOf, unwritable } from '../disk/file-faults.js'
import { isOn, textOf } from '../subcommand.js'
import type { Subcommand } from '../terminal.js'

export const imageSubcommand: Subcommand = {
  words: 'image',
  positionals: { url: 'URL', file: '[FILE]' },
  summary: "Save a message's image, under its own name unless you give one",
  examples: ['image pleach://assets/Zk3v9Q', 'image pleach://assets/Zk3v9Q - > shot.png'],
  command: 'image_read',
  flags: { force: { type: 'boolean', description: 'Replace the file if it exists' } },
  async run({ url, file, force }, terminal) {
    const { out, workspace } = terminal
    if (file === '-' && out.isTerminal)
      throw new PleachError('invalid', 'A terminal cannot show these bytes. Name a file.')

    const { data, ...image } = await workspace.call('image_read', { url: textOf(url) ?? '' })
    const bytes = Buffer.from(data, 'base64')
    if (file === '-') return out.exact(bytes)

    const path = textOf(file) ?? safeName(image.filename, image.content_type)
    await save(path, bytes, isOn(force))
    terminal.print({ ...image, path }, () => `Saved ${path} (${counted(image.size, 'byte')}).`)
  },
}

/** Its author chose the name, which must not become a hidden file or one that a program obeys. */
function safeName(filename: string, contentType: string): string {
  const name = filename.replace(/[^\p{L}\p{M}\p{N}._ -]/gu, '_').replace(/^[. -]+/, '') || 'image'
  const extension = /\/(\w+)/.exec(contentType)?.[1]
  return /\.(png|jpe?g|gif|webp|avif|svg)$/i.test(name) ? name : `${name}.${extension}`
}

async function save(path: string, bytes: Uint8Array, mayReplace: boolean): Promise<void> {
  try {
    writeFileSync(path, bytes, { flag: mayReplace ? 'w' : 'wx' })
  } catch (error) {
    throw unwritable(path, codeOf(error), error)
  }
}
