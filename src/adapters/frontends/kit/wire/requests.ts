import type { CallOptions } from '../../../../domain/core/index.js'
import { PleachError } from '../../../../ports/refusal.js'
import { bodyOf } from './bodies.js'
import { failedRequest } from './no-answer.js'
import { answerIn, type Reply } from './replies.js'

export type HeaderValues = ConstructorParameters<typeof Headers>[0]

/** A server, and how to reach it. */
export interface Server {
  /** With no slash at its end. */
  readonly url: string
  /** With its `?`. */
  readonly query?: string
  /** Asked before each request. */
  readonly headers: () => HeaderValues | Promise<HeaderValues>
  readonly fetch?: (url: string, init: RequestInit) => Promise<Response>
  readonly credentials?: RequestInit['credentials']
}

export const PRINTABLE = /^[\x21-\x7e]+$/

/** Resolves when the response begins. */
export async function send(
  server: Server,
  path: string,
  args: unknown,
  options: CallOptions = {},
): Promise<Response> {
  // Not called as a method, which a browser's own `fetch` refuses.
  const { url, query = '', credentials, fetch: request = fetch } = server
  const { signal } = options
  const body = bodyOf(args)
  const headers = new Headers(await server.headers())
  for (const [name, value] of Object.entries(headersOf(options))) headers.set(name, value)

  try {
    // A redirect would carry the call to a server that nobody named.
    const init = { method: 'POST', body, signal, credentials, redirect: 'manual' } as const
    return await request(url + path + query, { ...init, headers: Object.fromEntries(headers) })
  } catch (error) {
    throw failedRequest(error, url, signal)
  }
}

export async function replyTo(
  server: Server,
  path: string,
  args: unknown,
  options: CallOptions = {},
): Promise<Reply> {
  const response = await send(server, path, args, options)
  const bytes = await response.arrayBuffer().catch((error: unknown) => {
    throw failedRequest(error, server.url, options.signal)
  })
  const body = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes)
  return { status: response.status, type: response.headers.get('Content-Type'), body }
}

export async function post(
  server: Server,
  path: string,
  args: unknown,
  options?: CallOptions,
): Promise<unknown> {
  return answerIn(await replyTo(server, path, args, options), server.url)
}

export function commandPath(name: string): string {
  if (/^[\w-]+$/.test(name)) return `/api/${name}`
  throw new PleachError('not_found', `There is no command ${JSON.stringify(name.slice(0, 80))}.`)
}

function headersOf({
  once,
  taskId,
  maxChars,
  maxBytes,
  asTool,
  readOnly,
}: CallOptions): Record<string, string> {
  return {
    'Content-Type': 'application/json',
    ...(once && {
      'Idempotency-Key': once.toWellFormed().replace(/[^\x20-\x7e]+/g, encodeURIComponent),
    }),
    ...(taskId !== undefined && { 'Pleach-Task': String(taskId) }),
    ...(maxChars !== undefined && { 'Pleach-Max-Chars': String(maxChars) }),
    ...(maxBytes !== undefined && { 'Pleach-Max-Bytes': String(maxBytes) }),
    ...(asTool && { 'Pleach-As-Tool': '1' }),
    ...(readOnly && { 'Pleach-Read-Only': '1' }),
  }
}
