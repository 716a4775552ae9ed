import { createReadStream, statSync } from 'node:fs'
import {
  checkLimit,
  decodeText,
  encodingOf,
  type Limit,
  overLimit,
  SAMPLE_BYTES,
} from '../../../domain/core/index.js'
import { PleachError } from '../../../ports/index.js'
import { codeOf } from './disk/file-faults.js'

export const STDIN = '-'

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
  for await (const piece of streamBytes(path)) {
    if (decoder) {
      yield decoder.decode(piece, { stream: true })
      continue
    }
    start = Buffer.concat([start, piece])
    if (start.length >= SAMPLE_BYTES) {
      decoder = new TextDecoder(encodingOf(start.subarray(0, SAMPLE_BYTES)))
      yield decoder.decode(start, { stream: true })
    }
  }
  yield decoder ? decoder.decode() : new TextDecoder(encodingOf(start)).decode(start)
}

export async function readBytes(path: string, limit: Limit): Promise<Buffer> {
  const pieces: Buffer[] = []
  let size = 0
  for await (const piece of streamBytes(path, limit)) {
    size += piece.length
    if (size > limit.max) throw overLimit(limit, nameOf(path))
    pieces.push(piece)
  }
  return Buffer.concat(pieces)
}

/** A file over the limit is refused before its first piece. A pipe's size is the caller's to count. */
export async function* streamBytes(path: string, limit?: Limit): AsyncGenerator<Buffer> {
  try {
    if (limit && path !== STDIN) checkLimit(limit, path, statSync(path).size)
    const stream: AsyncIterable<Buffer> = path === STDIN ? process.stdin : createReadStream(path)
    yield* stream
  } catch (error) {
    throw unreadable(path, error)
  }
}

/** A refusal stays as it is. */
export function unreadable(path: string, error: unknown): PleachError {
  if (error instanceof PleachError) return error

  const code = codeOf(error)
  const message = `Cannot read ${nameOf(path)}: ${CAUSES[code] ?? `the system says ${code}`}. Check the path.`
  return new PleachError(code === 'ENOENT' ? 'not_found' : 'invalid', message, { cause: error })
}

function nameOf(path: string): string {
  return path === STDIN ? 'standard input' : path
}
