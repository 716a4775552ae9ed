import * as z from 'zod'
import {
  type CallOptions,
  checkLimit,
  LIMITS,
  parseJson,
  quoted,
} from '../../../domain/core/index.js'
import { isRefusalCode, PleachError, type RefusalCode } from '../../../ports/index.js'

const refusalSchema = z.object({
  error: z.string(),
  code: z.custom<RefusalCode>(isRefusalCode),
  approval_id: z.int().optional(),
  min_chars: z.int().optional(),
  results: z.array(z.unknown()).optional(),
  details: z.record(z.string(), z.unknown()).optional(),
  next: z
    .array(
      z.object({
        why: z.string(),
        tool: z.string().optional(),
        arguments: z.record(z.string(), z.unknown()).optional(),
      }),
    )
    .optional(),
})

export interface Remote {
  readonly url: string
  readonly token: string
}

/** The server's address, however it was pasted. */
export function serverUrl(text: string): string {
  const url = URL.parse(text.trim())
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new PleachError(
      'invalid',
      'The URL of a server is like https://pleach.example.com, with no user or password in it.',
    )
  }
  return url.origin + url.pathname.replace(/\/(mcp|api)?\/?$/, '')
}

export function callRemote(
  remote: Remote,
  name: string,
  args: unknown,
  options: CallOptions = {},
): Promise<unknown> {
  if (!/^[\w-]+$/.test(name))
    return Promise.reject(new PleachError('not_found', `There is no command ${quoted(name)}.`))
  return post(remote, `/api/${name}`, args, options)
}

export async function post(
  { url, token }: Remote,
  path: string,
  args: unknown,
  { taskId, maxChars, asTool, readOnly, signal }: CallOptions = {},
): Promise<unknown> {
  if (!/^[\x21-\x7e]+$/.test(token))
    throw new PleachError(
      'unauthenticated',
      'The token is missing, or holds characters that no token has. Set PLEACH_TOKEN, or use "pleach login".',
    )
  const body = JSON.stringify(args ?? {}, (_, value: unknown) =>
    value instanceof Uint8Array ? Buffer.from(value).toString('base64') : value,
  )
  checkLimit(LIMITS.request, 'This request', Buffer.byteLength(body))

  const headers = {
    Authorization: `Bearer ${token}`,
    'Content-Type': 'application/json',
    ...(taskId !== undefined && { 'Pleach-Task': String(taskId) }),
    ...(maxChars !== undefined && { 'Pleach-Max-Chars': String(maxChars) }),
    ...(asTool && { 'Pleach-As-Tool': '1' }),
    ...(readOnly && { 'Pleach-Read-Only': '1' }),
  }
  // A redirect would carry the call to a server that nobody named.
  const { response, text } = await fetch(url + path, {
    method: 'POST',
    headers,
    body,
    signal,
    redirect: 'manual',
  })
    .then(async (received) => ({
      response: received,
      text: new TextDecoder('utf-8', { ignoreBOM: true }).decode(await received.arrayBuffer()),
    }))
    .catch((cause: unknown) => {
      throw new PleachError(
        'unavailable',
        `${url} cannot be reached. If the call was a write, check whether it happened before you send it again.`,
        { cause },
      )
    })

  if (response.status === 200 && response.headers.get('Content-Type')?.startsWith('text/markdown'))
    return text
  const json = parseJson(text)
  if (response.status === 200 && json !== undefined) return json

  const refusal = refusalSchema.safeParse(json).data
  if (!refusal)
    throw new PleachError(
      'unavailable',
      `${url} answered with status ${response.status}, and does not seem to be a pleach server. Check the URL.`,
    )
  const { code, error, ...particulars } = refusal
  throw new PleachError(code, error, particulars)
}
