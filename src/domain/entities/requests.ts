import * as z from 'zod'
import type { HttpFailure, HttpRequest, HttpResponse } from '../../ports/index.js'
import { actors } from '../actors/actors.js'
import { defineCommand } from '../commands/command.js'
import { LIMITS } from '../commands/limits.js'
import { PleachError } from '../commands/refusal.js'
import type { Scope, Services } from '../commands/scope.js'
import { toBase64 } from '../text/base64.js'
import { shorten } from '../text/clip.js'
import { foldText } from '../text/fold.js'
import { parseJson } from '../text/json.js'
import { quoted } from '../text/words.js'
import { CREDENTIAL, needsCredential } from './definitions.js'
import { labelOf, requireEntity } from './entities.js'
import { loadConnection } from './versions.js'

const MOST_REDIRECTS = 5
const PROBE_BODY = 20_000
const REDACTED = '[credential]'

/** A caller may not set these: they would send the request, or a part of its answer, elsewhere. */
const RESERVED_HEADERS =
  /^(host|content-length|transfer-encoding|connection|range|accept-encoding|x-http-method.*|x-method-override)$/i

export interface Asked {
  readonly connection: string
  readonly path: string
  readonly method?: string
  readonly headers?: Readonly<Record<string, string>>
  readonly body?: string
}

/** It holds the credential, so it never leaves this process. */
export interface Prepared extends HttpRequest {
  readonly base: string
  readonly secret: string
}

export function isWrite(method = 'GET'): boolean {
  return !/^(GET|HEAD)$/i.test(method)
}

export async function prepareRequest(
  { tx, actor, services }: Scope,
  asked: Asked,
): Promise<Prepared> {
  const entity = await requireEntity(tx, asked.connection, 'connection')
  const connection = await loadConnection(tx, entity)
  const named = connection.actors.map(foldText)
  for (const user of await actors.get(tx, [
    actor.id,
    ...(actor.limitedBy ?? []).map(({ id }) => id),
  ])) {
    if (user.operator || named.includes(user.name_key)) continue
    throw new PleachError(
      'forbidden',
      `${labelOf(entity)} does not name ${user.name} among its actors. Add the name, and have an operator apply it.`,
    )
  }
  if (!entity.enabled)
    throw new PleachError(
      'forbidden',
      `${labelOf(entity)} cannot be used until an operator enables it: pleach connection_enable --name ${entity.name}`,
    )

  const base = connection.base_url.replace(/\/*$/, '/')
  const url = /^([a-z][a-z\d+.-]*:|[/\\]{2})/i.test(asked.path.trim())
    ? undefined
    : within(base, `./${asked.path.replace(/^\//, '')}`, base)
  if (url === undefined)
    throw new PleachError(
      'invalid',
      `${quoted(asked.path)} leads out of ${labelOf(entity)}. Give a path under its base_url, such as /orders.`,
    )
  const method = (asked.method ?? 'GET').toUpperCase()
  if (!/^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)$/.test(method))
    throw new PleachError('invalid', `${quoted(method)} is not a method that a connection sends.`)
  if (asked.body !== undefined && !isWrite(method))
    throw new PleachError('invalid', `${method} has no body. Give another method.`)

  const secret = needsCredential(connection)
    ? await services.vault.open(entity.sealed, new URL(base).origin)
    : ''
  if (secret === undefined) {
    throw new PleachError(
      'conflict',
      entity.sealed === ''
        ? `${labelOf(entity)} has no credential yet. A person has to enter it.`
        : `The credential of ${labelOf(entity)} was stored with another key. Set PLEACH_SECRET_KEY to that one, or enter it again.`,
    )
  }

  const own = Object.entries(asked.headers ?? {}).filter(([name]) => !RESERVED_HEADERS.test(name))
  const declared = Object.entries(connection.headers).map(
    ([name, value]) => [name, value.split(CREDENTIAL).join(secret)] as const,
  )
  const type =
    asked.body !== undefined && parseJson(asked.body) !== undefined
      ? [['content-type', 'application/json'] as const]
      : []
  const headers = Object.fromEntries(
    [...type, ...own, ...declared].map(([name, value]) => [name.toLowerCase(), value]),
  )
  return { method, url, headers, body: asked.body, base, secret }
}

/** Only a read follows a redirect, and only under the connection's own URL. */
export async function sendRequest(
  { network }: Services,
  { base, secret, ...first }: Prepared,
): Promise<HttpResponse | HttpFailure> {
  for (let request = first, hops = 0; ; hops++) {
    const response = await network.send(request, LIMITS.responseBytes.max)
    if ('failure' in response) return response

    const { location } = response.headers
    const mayFollow =
      /^30[12378]$/.test(String(response.status)) &&
      !isWrite(request.method) &&
      hops < MOST_REDIRECTS
    const url =
      mayFollow && location !== undefined ? within(base, location, request.url) : undefined
    if (url === undefined) {
      const headers = Object.entries(response.headers).map(
        ([name, value]) => [redact(name, secret.toLowerCase()), redact(value, secret)] as const,
      )
      return {
        status: response.status,
        headers: Object.fromEntries(headers),
        body: redact(response.body, secret),
      }
    }
    request = { ...request, url }
  }
}

export const probeCommand = defineCommand({
  name: 'probe',
  description:
    'Send one request on a connection. Any method but GET or HEAD needs acknowledge-write.',
  group: 'scripts',
  destructive: true,
  input: {
    connection: z.string(),
    path: z.string(),
    method: z.string().optional(),
    body: z.string().optional(),
    'acknowledge-write': z.boolean().optional(),
  },
  kind: 'outside',
  // It refuses a write by itself, so that a read-only caller can still look.
  readOnly: true,
  async run(asked, outside) {
    if (isWrite(asked.method) && outside.options.readOnly)
      throw new PleachError(
        'forbidden',
        'That method writes, and this connection is read-only. Use one that may write.',
      )
    if (isWrite(asked.method) && !asked['acknowledge-write']) {
      throw new PleachError(
        'invalid',
        `${quoted(asked.method ?? '')} may change something at the far end. Pass acknowledge-write to send it.`,
      )
    }

    const response = await sendRequest(
      outside.services,
      await outside.read((scope) => prepareRequest(scope, asked)),
    )
    if ('failure' in response)
      throw new PleachError(
        'unavailable',
        `The request failed: ${response.failure}.${response.maybeSent && isWrite(asked.method) ? ' It may have arrived, so look before you send it again.' : ''}`,
      )
    return {
      ...response,
      body: shorten(response.body, PROBE_BODY),
      ...(response.body.length > PROBE_BODY && { body_length: response.body.length }),
    }
  },
  render: ({ status, body }) => `${status}\n${body}`.trimEnd(),
})

function within(base: string, reference: string, from: string): string | undefined {
  const url = URL.parse(reference, from)
  const root = new URL(base)
  const isInside =
    url?.origin === root.origin && !url.username && `${url.pathname}/`.startsWith(root.pathname)
  return isInside && !/(^|\/|%2f|%5c)(\.|%2e){2}(\/|%2f|%5c|;|$)/i.test(url.pathname)
    ? url.href
    : undefined
}

/** The far end may echo the credential as it is, escaped, or encoded along with other text. */
function redact(text: string, secret: string): string {
  if (secret === '') return text

  const bytes = new TextEncoder().encode(secret)
  const hexOf = (character: string) => character.charCodeAt(0).toString(16).padStart(2, '0')
  const spelled = Array.from(
    secret,
    (one) =>
      `(?:\\\\?\\x${hexOf(one)}|%${hexOf(one)}|\\\\u00${hexOf(one)}|&#x?\\w{2,4};${one === ' ' ? '|\\+' : ''})`,
  ).join('')
  // In base64 the same bytes read differently at each of three offsets.
  const encoded = [0, 1, 2].map((skip) =>
    toBase64(bytes.subarray(skip, skip + Math.floor((bytes.length - skip) / 3) * 3)),
  )
  const patterns = [
    spelled,
    Array.from(secret, hexOf).join(''),
    ...encoded.filter((one) => one.length >= 8).map((one) => one.replace(/[+/]/g, '[-+/_]')),
  ]
  return text.replace(new RegExp(patterns.join('|'), 'gi'), REDACTED)
}
