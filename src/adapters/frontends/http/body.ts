import { checkLimit, type Limit, LIMITS, overLimit, parseJson } from '../../../domain/core/index.js'
import { PleachError } from '../../../ports/index.js'

/** The body's JSON; `undefined` for an empty one. It is never read past the limit. */
export async function readJson(request: Request, limit: Limit = LIMITS.request): Promise<unknown> {
  checkLimit(limit, 'This request', Number(request.headers.get('Content-Length') ?? 0))
  const text = await readText(request, limit)
  if (text.trim() === '') return undefined

  checkNesting(text)
  const json = parseJson(text)
  if (json === undefined)
    throw new PleachError('invalid', 'The body is not JSON. Send the arguments as one JSON object.')
  return json
}

export async function readText({ body }: Request, limit: Limit): Promise<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true })
  const reader: ReadableStreamDefaultReader<Uint8Array> | undefined = body?.getReader()
  let text = ''
  let size = 0
  try {
    for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
      if ((size += part.value.length) > limit.max) throw overLimit(limit, 'This request')
      text += decoder.decode(part.value, { stream: true })
    }
    return text + decoder.decode()
  } catch (error) {
    if (error instanceof PleachError) throw error
    throw new PleachError('invalid', 'The body was cut off, or is not UTF-8. Send it again.', {
      cause: error,
    })
  }
}

/** Before parsing, since whatever walks a value recursively would overflow the stack. */
function checkNesting(text: string): void {
  let depth = 0
  let values = 0
  let isInString = false
  for (let at = 0; at < text.length; at++) {
    const character = text[at]
    if (isInString) {
      if (character === '\\') at++
      else if (character === '"') isInString = false
    } else if (character === '"') {
      isInString = true
    } else if (character === '[' || character === '{') {
      if (++depth > LIMITS.requestDepth.max) throw overLimit(LIMITS.requestDepth, 'This request')
    } else if (character === ']' || character === '}') {
      depth--
    } else if (character === ',' && ++values > LIMITS.requestValues.max) {
      throw overLimit(LIMITS.requestValues, 'This request')
    }
  }
}
