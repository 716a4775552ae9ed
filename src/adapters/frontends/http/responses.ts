import { fromBase64, toJson } from '../../../domain/core/index.js'
import { PleachError, type RefusalCode } from '../../../ports/index.js'

export const HTTP_STATUS: Readonly<Record<RefusalCode, number>> = {
  internal: 500,
  invalid: 400,
  not_found: 404,
  unauthenticated: 401,
  forbidden: 403,
  conflict: 409,
  approval_required: 202,
  too_large: 413,
  run_failed: 422,
  unavailable: 503,
  over_quota: 429,
}

/** On every response: nothing that a user stored may ever run as a page of ours. */
export const SAFETY_HEADERS = {
  'Content-Security-Policy': "default-src 'none'; style-src 'unsafe-inline'; sandbox",
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'Cache-Control': 'no-store',
} as const

/** Markdown as it is, and all else as JSON, so that a budget holds for the body. */
export function answerResponse(answer: unknown): Response {
  const [body, type] =
    typeof answer === 'string'
      ? [answer, 'text/markdown']
      : [toJson(answer ?? null), 'application/json']
  return new Response(body, { headers: { 'Content-Type': `${type}; charset=utf-8` } })
}

export function refusalResponse(
  refusal: PleachError,
  status = HTTP_STATUS[refusal.code],
  headers: Record<string, string> = {},
): Response {
  return new Response(toJson(refusal), {
    status,
    headers: {
      'Content-Type': 'application/json; charset=utf-8',
      ...(status === 401 && { 'WWW-Authenticate': 'Bearer realm="pleach"' }),
      ...headers,
    },
  })
}

export function wrongMethod(...allowed: string[]): Response {
  const refusal = new PleachError('invalid', `This takes only ${allowed.join(' and ')}.`)
  return refusalResponse(refusal, 405, { Allow: allowed.join(', ') })
}

/** An SVG can hold scripts, so beside the sandbox it is offered only as a download or an `<img>`. */
export function imageResponse({
  filename,
  content_type,
  data,
}: {
  filename: string
  content_type: string
  data: string
}): Response {
  const name = encodeURIComponent(filename).replace(
    /['()*]/g,
    (one) => `%${one.charCodeAt(0).toString(16)}`,
  )
  const disposition = `${content_type === 'image/svg+xml' ? 'attachment' : 'inline'}; filename*=UTF-8''${name}`
  return new Response(fromBase64(data), {
    headers: { 'Content-Type': content_type, 'Content-Disposition': disposition },
  })
}
