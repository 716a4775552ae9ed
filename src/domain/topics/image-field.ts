import * as z from 'zod'
import { PleachError } from '../../ports/index.js'
import { field, fromBase64, LIMITS, quoted, toBase64 } from '../core/index.js'
import { requireImageType } from './image-type.js'

export interface Upload {
  readonly filename: string
  readonly content_type: string
  readonly bytes: Uint8Array
}

export const imageFields = () => ({
  filename: field.line('The name of the file'),
  data: field
    .parsed<string, string | Uint8Array>('must be base64', asBase64)
    .meta({ type: 'string', description: 'Its bytes, in base64' }),
})

export const imagesField = () =>
  z
    .array(z.object(imageFields()))
    .check(field.within(LIMITS.images))
    .describe('PNG, JPEG, GIF, WebP, AVIF or SVG files to attach')

export const textBesideImages = () => z.string().check(field.within(LIMITS.text))

export function refuseEmpty(content: string, images: readonly unknown[]): void {
  if (images.length === 0 && content.trim() === '')
    throw new PleachError('invalid', 'content must hold some text, unless an image is attached.')
}

export function readUpload({ filename, data }: { filename: string; data: string }): Upload {
  const bytes = fromBase64(data)
  if (!bytes)
    throw new PleachError(
      'invalid',
      `The image ${quoted(filename)} has data that is not base64. Encode its bytes, with no prefix.`,
    )

  const content_type = requireImageType(filename, bytes.length, bytes)
  return { filename: filename.split(/[/\\]/).at(-1) || 'image', content_type, bytes }
}

function asBase64(value: unknown): string | undefined {
  if (value instanceof Uint8Array) return toBase64(value)
  return typeof value === 'string' ? value : undefined
}
