import { PleachError } from '../../../../ports/refusal.js'

/** The server's limit. It stops reading there, which a sender would see only as a broken connection. */
export const MOST_BYTES = 16 * 1024 * 1024

/** `fromCharCode` takes its bytes as arguments, of which a call has room for only so many. */
const CHUNK = 0x2000

/** Arguments as JSON, with their bytes in base64. */
export function bodyOf(args: unknown): string {
  const body = jsonOf(args ?? {})
  const found = new TextEncoder().encode(body).length
  if (found <= MOST_BYTES) return body

  const [has, limit] = [found, MOST_BYTES].map((bytes) => bytes.toLocaleString('en-US'))
  throw new PleachError(
    'too_large',
    `This request has ${has}, which is over the limit of ${limit} bytes in a request. Split it up.`,
    { details: { limit: MOST_BYTES, found } },
  )
}

function jsonOf(args: unknown): string {
  try {
    return JSON.stringify(args, function (this: Record<string, unknown>, key, value: unknown) {
      // `value` is already what a Buffer's own `toJSON` made of it.
      const given = this[key]
      return given instanceof Uint8Array ? base64Of(given) : value
    })
  } catch (cause) {
    throw new PleachError(
      'invalid',
      'The arguments cannot be sent as JSON. Leave out any BigInt or circular reference.',
      { cause },
    )
  }
}

function base64Of(bytes: Uint8Array): string {
  let binary = ''
  for (let at = 0; at < bytes.length; at += CHUNK)
    binary += String.fromCharCode(...bytes.subarray(at, at + CHUNK))
  return btoa(binary)
}
