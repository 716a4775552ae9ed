import { PleachError } from '../../ports/index.js'
import { formatNumber, LIMITS, quoted } from '../core/index.js'

// The console imports this, so it holds no schema: zod's probe for eval breaks the page's policy.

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
