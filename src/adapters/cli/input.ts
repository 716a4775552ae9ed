import { createReadStream, statSync } from 'node:fs'
import type { Readable } from 'node:stream'
import { checkLimit, type Limit, overLimit } from '../../domain/commands/limits.js'
import { PleachError } from '../../domain/commands/refusal.js'
import { codeOf } from './file-faults.js'

export const STDIN = '-'

/** Enough to tell the encoding by. */
const SAMPLE_BYTES = 4096

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file',
  ENOTDIR: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'you may not read it',
}

/** A file's text, or with `-` standard input's, however it was saved. */
export async function readText(path: string, limit: Limit): Promise<string> {
  return decodeText(await readBytes(path, limit), nameOf(path))
}

/** As `readText`, piece by piece and of any size. A byte that is no text becomes U+FFFD. */
export async function* streamText(path: string): AsyncGenerator<string> {
  let start = Buffer.alloc(0)
  let decoder: InstanceType<typeof TextDecoder> | undefined
  try {
    const stream: AsyncIterable<Buffer> = path === STDIN ? process.stdin : createReadStream(path)
    for await (const chunk of stream) {
      if (decoder) {
        yield decoder.decode(chunk, { stream: true })
      } else if ((start = Buffer.concat([start, chunk])).length >= SAMPLE_BYTES) {
        decoder = new TextDecoder(encodingOf(start.subarray(0, SAMPLE_BYTES)))
        yield decoder.decode(start, { stream: true })
      }
    }
  } catch (error) {
    throw unreadable(path, error)
  }
  yield decoder ? decoder.decode() : new TextDecoder(encodingOf(start)).decode(start)
}

export async function readBytes(path: string, limit: Limit): Promise<Buffer> {
  try {
    if (path !== STDIN) checkLimit(limit, path, statSync(path).size)
    return await collect(
      path === STDIN ? process.stdin : createReadStream(path),
      limit,
      nameOf(path),
    )
  } catch (error) {
    throw error instanceof PleachError ? error : unreadable(path, error)
  }
}

export function unreadable(path: string, error: unknown): PleachError {
  const code = codeOf(error)
  const message = `Cannot read ${nameOf(path)}: ${CAUSES[code] ?? `the system says ${code}`}. Check the path.`
  return new PleachError(code === 'ENOENT' ? 'not_found' : 'invalid', message, { cause: error })
}

/** UTF-8 or UTF-16. Any other encoding could only be guessed, and a wrong guess garbles text. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const encoding = encodingOf(bytes)
  const text = new TextDecoder(encoding).decode(bytes)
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
function encodingOf(bytes: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le'
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be'

  const start = bytes.subarray(0, SAMPLE_BYTES)
  const zeros = (parity: number) =>
    start.filter((byte, at) => byte === 0 && at % 2 === parity).length
  if (bytes.length % 2 === 1 || zeros(0) + zeros(1) < start.length / 16) return 'utf-8'
  return zeros(1) >= zeros(0) ? 'utf-16le' : 'utf-16be'
}

async function collect(stream: Readable, limit: Limit, name: string): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > limit.max) throw overLimit(limit, name)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

function nameOf(path: string): string {
  return path === STDIN ? 'standard input' : path
}
