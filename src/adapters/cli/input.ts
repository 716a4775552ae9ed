import { createReadStream, statSync } from 'node:fs'
import type { Readable } from 'node:stream'
import { decodeText, encodingOf, SAMPLE_BYTES } from '../../domain/commands/decode-text.js'
import { checkLimit, type Limit, overLimit } from '../../domain/commands/limits.js'
import { PleachError } from '../../domain/commands/refusal.js'
import { codeOf } from './file-faults.js'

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
