// This folder is the client's side of HTTP, for `pleach/client`, the terminal and the console.
// It runs in a browser too, so it imports nothing of Node or of the domain.
import { isRefusalCode, PleachError, type Refusal } from '../../../../ports/refusal.js'
import { foreignReply } from './no-answer.js'

/** A response, whether it came by itself or as an event. */
export interface Reply {
  readonly status: number
  readonly type: string | null
  readonly body: string
}

/** Throws the refusal, if that is what it holds. */
export function answerIn({ status, type, body }: Reply, url: string): unknown {
  if (status === 200 && type?.startsWith('text/markdown')) return body

  const json = parsed(body)
  if (status === 200 && json !== undefined) return json
  if (!isRefusal(json)) throw foreignReply(status, url)

  const { code, error, details, next, approval_id, min_chars, results } = json
  const given = Object.entries({ details, next, approval_id, min_chars, results }).filter(
    ([, value]) => value !== undefined,
  )
  throw new PleachError(code, error, Object.fromEntries(given))
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

function isRefusal(json: unknown): json is Refusal {
  if (typeof json !== 'object' || json === null) return false
  return (
    'code' in json && isRefusalCode(json.code) && 'error' in json && typeof json.error === 'string'
  )
}
