import {
  type HttpFailure,
  type HttpRequest,
  type HttpResponse,
  PleachError,
} from '../../../ports/index.js'
import { actors } from '../../access/index.js'
import {
  foldText,
  LIMITS,
  parseJson,
  quoted,
  type Scope,
  type Services,
  step,
} from '../../core/index.js'
import { type Connection, CREDENTIAL, needsCredential } from './definitions.js'
import { type Entity, labelOf, requireEntity } from './entities.js'
import { redact } from './redact.js'
import { loadConnection } from './versions.js'

const MOST_REDIRECTS = 5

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

export async function prepareRequest(scope: Scope, asked: Asked): Promise<Prepared> {
  const entity = await requireEntity(scope.tx, asked.connection, 'connection')
  const connection = await loadConnection(scope.tx, entity)
  await requireUse(scope, entity, connection)

  const base = connection.base_url.replace(/\/*$/, '/')
  const url = requireUrl(entity, base, asked.path)
  const method = requireMethod(asked)
  const secret = needsCredential(connection) ? await requireSecret(scope, entity, base) : ''
  const headers = headersOf(asked, connection, secret)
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

/** In a run, each of those that it acts for has to be allowed. */
async function requireUse(
  { tx, actor }: Scope,
  entity: Entity,
  connection: Connection,
): Promise<void> {
  const named = connection.actors.map(foldText)
  const users = await actors.get(tx, [actor.id, ...(actor.limitedBy ?? []).map(({ id }) => id)])
  const stranger = users.find((user) => !user.operator && !named.includes(user.name_key))
  if (stranger)
    throw new PleachError(
      'forbidden',
      `${labelOf(entity)} does not name ${stranger.name} among its actors. Add the name, and have an operator apply it.`,
    )
  if (!entity.enabled)
    throw new PleachError(
      'forbidden',
      `${labelOf(entity)} cannot be used until an operator enables it, in the console or with connection_enable.`,
      { next: [step('An operator enables it', 'connection_enable', { name: entity.name })] },
    )
}

function requireUrl(entity: Entity, base: string, path: string): string {
  const isAbsolute = /^([a-z][a-z\d+.-]*:|[/\\]{2})/i.test(path.trim())
  const url = isAbsolute ? undefined : within(base, `./${path.replace(/^\//, '')}`, base)
  if (url !== undefined) return url
  throw new PleachError(
    'invalid',
    `${quoted(path)} leads out of ${labelOf(entity)}. Give a path under its base_url, such as /orders.`,
  )
}

function requireMethod(asked: Asked): string {
  const method = (asked.method ?? 'GET').toUpperCase()
  if (!/^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)$/.test(method))
    throw new PleachError('invalid', `${quoted(method)} is not a method that a connection sends.`)
  if (asked.body !== undefined && !isWrite(method))
    throw new PleachError('invalid', `${method} has no body. Give another method.`)
  return method
}

async function requireSecret({ services }: Scope, entity: Entity, base: string): Promise<string> {
  const secret = await services.vault.open(entity.sealed, new URL(base).origin)
  if (secret !== undefined) return secret
  throw new PleachError(
    'conflict',
    entity.sealed === ''
      ? `${labelOf(entity)} has no credential yet. A person has to enter it.`
      : `The credential of ${labelOf(entity)} was stored with another key. Set PLEACH_SECRET_KEY to that one, or enter it again.`,
  )
}

/** The connection's own come last, so that a caller cannot replace them. */
function headersOf(asked: Asked, connection: Connection, secret: string): Record<string, string> {
  const isJson = asked.body !== undefined && parseJson(asked.body) !== undefined
  const type = isJson ? [['content-type', 'application/json'] as const] : []
  const own = Object.entries(asked.headers ?? {}).filter(([name]) => !RESERVED_HEADERS.test(name))
  const declared = Object.entries(connection.headers).map(
    ([name, value]) => [name, value.split(CREDENTIAL).join(secret)] as const,
  )
  return Object.fromEntries(
    [...type, ...own, ...declared].map(([name, value]) => [name.toLowerCase(), value]),
  )
}

function within(base: string, reference: string, from: string): string | undefined {
  const url = URL.parse(reference, from)
  const root = new URL(base)
  const isInside =
    url?.origin === root.origin && !url.username && `${url.pathname}/`.startsWith(root.pathname)
  return isInside && !/(^|\/|%2f|%5c)(\.|%2e){2}(\/|%2f|%5c|;|$)/i.test(url.pathname)
    ? url.href
    : undefined
}
