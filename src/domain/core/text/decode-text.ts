import { PleachError } from '../../../ports/index.js'

/** How much of a file's start tells its encoding. */
export const SAMPLE_BYTES = 4096

/** Kept, because making a decoder costs more than decoding a small file. */
const UTF_8 = new TextDecoder()

/** UTF-8 or UTF-16. Any other encoding could only be guessed, and a wrong guess garbles text. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const encoding = encodingOf(bytes)
  const text = (encoding === 'utf-8' ? UTF_8 : new TextDecoder(encoding)).decode(bytes)
  if (text.includes('\0')) {
    throw new PleachError(
      'invalid',
      `${name} is not UTF-8 or UTF-16 text: it holds NUL bytes. Save it as UTF-8.`,
    )
  }

  try {
    return text.includes('\ufffd') ? new TextDecoder(encoding, { fatal: true }).decode(bytes) : text
  } catch {
    const line = text.slice(0, text.indexOf('\ufffd')).split('\n').length
    throw new PleachError(
      'invalid',
      `Line ${line} of ${name} is not valid ${encoding.toUpperCase()}: the file has another ` +
        'encoding, such as Windows-1252. Save it as UTF-8.',
    )
  }
}

/** By the byte order mark; or else by where the zero halves of ASCII characters fall. */
export function encodingOf(bytes: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le'
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be'

  const start = bytes.subarray(0, SAMPLE_BYTES)
  if (!start.includes(0)) return 'utf-8'

  const zeros = (parity: number) =>
    start.filter((byte, at) => byte === 0 && at % 2 === parity).length
  if (bytes.length % 2 === 1 || zeros(0) + zeros(1) < start.length / 16) return 'utf-8'
  return zeros(1) >= zeros(0) ? 'utf-16le' : 'utf-16be'
}
