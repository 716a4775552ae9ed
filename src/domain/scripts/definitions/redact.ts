import { toBase64 } from '../../core/index.js'

const REDACTED = '[credential]'

/**
 * The outside service may echo the credential as it is, escaped, or encoded along with other text.
 */
export function redact(text: string, secret: string): string {
  if (secret === '') return text

  const bytes = new TextEncoder().encode(secret)
  const hexOf = (character: string) => character.charCodeAt(0).toString(16).padStart(2, '0')
  const spelled = Array.from(
    secret,
    (one) =>
      `(?:\\\\?\\x${hexOf(one)}|%${hexOf(one)}|\\\\u00${hexOf(one)}|&#x?\\w{2,4};${one === ' ' ? '|\\+' : ''})`,
  ).join('')
  // In base64 the same bytes read differently at each of three offsets.
  const encoded = [0, 1, 2].map((skip) =>
    toBase64(bytes.subarray(skip, skip + Math.floor((bytes.length - skip) / 3) * 3)),
  )
  const patterns = [
    spelled,
    Array.from(secret, hexOf).join(''),
    ...encoded.filter((one) => one.length >= 8).map((one) => one.replace(/[+/]/g, '[-+/_]')),
  ]
  return text.replace(new RegExp(patterns.join('|'), 'gi'), REDACTED)
}
