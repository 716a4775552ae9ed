import * as z from 'zod'
import { PleachError } from '../../ports/index.js'
import { field, formatNumber, fromBase64, LIMITS, quoted, toBase64 } from '../core/index.js'

/** How many of a file's first bytes tell its type. */
export const IMAGE_START_BYTES = 8192

/** What may stand before an SVG's root: space, an XML declaration, comments and its own doctype. */
const SVG_PROLOG = /\s|<\?[^>]*>|<!--(?:(?!-->)[^])*-->|<!DOCTYPE\s+svg[^>[]*(?:\[[^\]]*\]\s*)?>/

/** By the first bytes, read as Latin-1. A file's name and a caller's word decide nothing. */
const SIGNATURES: readonly (readonly [string, RegExp])[] = [
  ['image/png', /^\x89PNG\r\n\x1a\n/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF.{4}WEBP/s],
  ['image/avif', /^.{4}ftypavi[fs]/s],
  ['image/svg+xml', new RegExp(`^(?:\xef\xbb\xbf)?(?:${SVG_PROLOG.source})*<svg[\\s/>]`)],
]

export interface Upload {
  readonly filename: string
  readonly content_type: string
  readonly bytes: Uint8Array
}

export const imageFields = {
  filename: field.line('The name of the file'),
  data: field
    .parsed<string, string | Uint8Array>('must be base64', asBase64)
    .meta({ type: 'string', description: 'Its bytes, in base64' }),
}

export const imagesField = z
  .array(z.object(imageFields))
  .check(field.within(LIMITS.images))
  .describe('PNG, JPEG, GIF, WebP, AVIF or SVG files to attach')

export const textBesideImages = z.string().check(field.within(LIMITS.text))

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

/** Refuses a file that cannot be attached. Of its bytes, the first `IMAGE_START_BYTES` will do. */
export function requireImageType(filename: string, size: number, bytes: Uint8Array): string {
  const name = `The image ${quoted(filename)}`
  const { max, of } = LIMITS.imageBytes
  if (size > max)
    throw new PleachError(
      'too_large',
      `${name} has ${formatNumber(size)}, which is over the limit of ${formatNumber(max)} ${of}. Scale it down or compress it.`,
      { details: { limit: max, found: size } },
    )

  const start = String.fromCharCode(...bytes.subarray(0, IMAGE_START_BYTES))
  const [content_type] = SIGNATURES.find(([, signature]) => signature.test(start)) ?? []
  if (!content_type)
    throw new PleachError(
      'invalid',
      `${name} is not PNG, JPEG, GIF, WebP, AVIF or SVG. Convert it to one of those.`,
    )
  return content_type
}

function asBase64(value: unknown): string | undefined {
  if (value instanceof Uint8Array) return toBase64(value)
  return typeof value === 'string' ? value : undefined
}
