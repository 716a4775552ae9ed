import { Hono } from 'hono'
import { OWNER_ID } from '../../domain/actors/actors.js'
import { PleachError } from '../../domain/commands/refusal.js'
import { fromBase64 } from '../../domain/text/base64.js'
import { toRefusal } from '../../domain/workspace/refusals.js'
import type { Caller, Workspace } from '../../domain/workspace/workspace.js'
import { readJson, readText } from './body.js'
import { liveAnswers } from './live-answers.js'
import { openApiDocument } from './openapi.js'
import { checkOrigin } from './origins.js'
import { PAGE_FILES, pageFile } from './page.js'
import { answerResponse, refusalResponse, SAFETY_HEADERS } from './responses.js'
import { signInRoutes } from './sign-in.js'
import { Throttle } from './throttle.js'
import { type Authenticate, byToken, callerOf, nobody, type Visitor } from './visitors.js'

/** What the log may say of a path, which can hold a secret. */
const ROUTE_NAME =
  /^\/($|mcp|healthz|setup|sign-in\/link|sign-in|sign-out|events|console|assets|hooks|api\/(openapi\.json|(?!pleach_)[\w-]{1,64}$))/

const HOOK_BODY = { max: 1024 * 1024, of: 'bytes in the body of a webhook' }

/** One request, with no token, argument or image URL in it. */
export interface LogEntry {
  readonly method: string
  readonly path: string
  readonly status: number
  readonly ms: number
  readonly actor?: string | number
}

export interface DoorOptions {
  /** Whose tokens, setup and image URLs are served. With `authenticate` alone, none are. */
  readonly workspace?: Pick<Workspace, 'as'>
  /** The host's own login, in place of pleach's tokens. */
  readonly authenticate?: Authenticate
  /** Whether to serve the console at `/`. Unless given, it is served if there is no `authenticate`. */
  readonly console?: boolean
  /** Names that the server answers to, beside `localhost` and IP addresses. */
  readonly allowedHosts?: readonly string[]
  /** Where it is mounted, such as `/pleach`. */
  readonly basePath?: string
  /** For each actor. 1,000 unless given; twice as many may come at once. */
  readonly requestsPerSecond?: number
  /** Ends the calls that are waiting, so that the server can stop. */
  readonly closing?: AbortSignal
  readonly log?: (entry: LogEntry) => void
  /** Hears of a fault of ours, whose details no caller gets. */
  readonly onFault?: (cause: unknown) => void
}

export type ServeMcp = (
  caller: Caller,
  request: Request,
  body: unknown,
  readOnly: boolean,
) => Promise<Response>

/** `address` is the client's, by which bad tokens are counted. */
export type Door = (request: Request, client?: { readonly address?: string }) => Promise<Response>

class Throttled extends PleachError {
  constructor(
    what: string,
    readonly seconds: number,
  ) {
    super('unavailable', `Too many ${what}. Try again in ${seconds} s.`)
  }
}

export function createDoor(options: DoorOptions, serveMcp: ServeMcp, pageFolder: URL): Door {
  const { workspace, allowedHosts = [], requestsPerSecond = 1000, closing } = options
  const basePath = (options.basePath ?? '').replace(/^\/?/, '/').replace(/\/$/, '')
  const authenticate = options.authenticate ?? (workspace && byToken(workspace))
  if (!authenticate)
    throw new PleachError('invalid', 'The door needs a workspace, or authenticate.')

  const strangers = new Throttle(20, 0.5)
  const floods = new Throttle(requestsPerSecond * 2, requestsPerSecond)
  const workspaceIds = new WeakMap<object, number>()
  let workspaceCount = 0
  const root = new Hono<{
    Bindings: { address?: string }
    Variables: { visitor?: Visitor }
  }>()
  const app = root.basePath(basePath)

  const slow = (throttle: Throttle, key: string, what: string): void => {
    const seconds = throttle.take(key, performance.now())
    if (seconds > 0) throw new Throttled(what, seconds)
  }
  /** Only failures are counted, so a guesser behind the same proxy locks nobody out. */
  const guarded = async <T>(address: string | undefined, attempt: () => Promise<T>): Promise<T> =>
    attempt().catch((error: unknown) => {
      if (error instanceof PleachError && error.code === 'unauthenticated')
        slow(strangers, address ?? '', 'bad tokens')
      throw error
    })
  const identify = async (request: Request): Promise<Visitor> =>
    (await authenticate(request)) ?? Promise.reject(nobody())
  const admit = async (request: Request, address: string | undefined): Promise<Visitor> => {
    const isGuess = request.headers.has('Authorization')
    const visitor = await (isGuess ? guarded(address, () => identify(request)) : identify(request))
    if (!workspaceIds.has(visitor.workspace)) workspaceIds.set(visitor.workspace, ++workspaceCount)
    slow(floods, `${workspaceIds.get(visitor.workspace)} ${visitor.actor}`, 'requests')
    return visitor
  }

  app.use(async (c, next) => {
    const start = performance.now()
    await next()
    for (const [name, value] of Object.entries(SAFETY_HEADERS))
      if (!c.res.headers.has(name)) c.res.headers.set(name, value)
    const path = ROUTE_NAME.exec(c.req.path.slice(basePath.length))?.[0] ?? '(other)'
    options.log?.({
      method: c.req.method,
      path,
      status: c.res.status,
      ms: Math.round(performance.now() - start),
      actor: c.get('visitor')?.actor,
    })
  })
  app.onError((error) => {
    if (error instanceof Throttled)
      return refusalResponse(error, 429, { 'Retry-After': String(error.seconds) })
    const refusal = toRefusal(error)
    if (refusal.code === 'internal') options.onFault?.(refusal.cause)
    return refusalResponse(refusal)
  })

  // Before the check of the host's name, which a load balancer's probe may not know.
  app.get('/healthz', async () => {
    await workspace
      ?.as(OWNER_ID)
      .call('whoami')
      .catch(() => Promise.reject(new PleachError('unavailable', 'The store cannot be reached.')))
    return answerResponse({ ok: true })
  })
  app.use(async (c, next) => {
    checkOrigin(c.req.raw, allowedHosts)
    await next()
  })

  if (workspace) {
    app.post('/hooks/:token', async (c) => {
      slow(floods, `hooks ${c.env.address}`, 'requests')
      const args = { token: c.req.param('token'), body: await readText(c.req.raw, HOOK_BODY) }
      return answerResponse(await workspace.as(OWNER_ID).call('hook_fire', args))
    })
    app.get('/assets/:token', async (c) =>
      imageResponse(
        await workspace.as(OWNER_ID).call('asset_read', { token: c.req.param('token') }),
      ),
    )
  }
  if (workspace && !options.authenticate) {
    for (const [path, route] of Object.entries(signInRoutes(workspace, basePath)))
      app.post(path, (c) => guarded(c.env.address, () => route(c.req.raw)))
  }

  if (options.console ?? !options.authenticate) {
    for (const [path, [name, type]] of Object.entries(PAGE_FILES)) {
      const answer = pageFile(new URL(name, pageFolder), type)
      // The page names its files relative to itself, so under a base path it needs the slash.
      if (path === '/' && basePath !== '') app.get('/', (c) => c.redirect(`${basePath}/`))
      root.get(basePath + path, (c) => answer(c.req.raw))
    }
  }

  for (const path of ['/mcp', '/api/*', '/events']) {
    app.use(path, async (c, next) => {
      c.set('visitor', await admit(c.req.raw, c.env.address))
      await next()
    })
  }
  const visitorOf = (visitor: Visitor | undefined): Visitor => {
    if (!visitor) throw nobody()
    return visitor
  }

  app.post('/mcp', async (c) => {
    const visitor = visitorOf(c.get('visitor'))
    return serveMcp(
      callerOf(visitor, c.req.raw, closing),
      c.req.raw,
      await readJson(c.req.raw),
      visitor.readOnly === true,
    )
  })
  app.get('/api/openapi.json', (c) =>
    answerResponse(
      openApiDocument(callerOf(visitorOf(c.get('visitor')), c.req.raw).commands, basePath),
    ),
  )
  app.post('/api/:command', async (c) => {
    const caller = callerOf(visitorOf(c.get('visitor')), c.req.raw, closing)
    return answerResponse(await caller.call(c.req.param('command'), await readJson(c.req.raw)))
  })
  app.post('/events', async (c) =>
    liveAnswers(await readJson(c.req.raw), {
      request: c.req.raw,
      visitor: visitorOf(c.get('visitor')),
      identify: () => identify(c.req.raw),
      closing,
      onFault: options.onFault,
    }),
  )
  const postOnly = ['/mcp', '/api/:command', '/events', ...(workspace ? ['/hooks/:token'] : [])]
  app.on('ALL', postOnly, () =>
    refusalResponse(new PleachError('invalid', 'This takes only POST.'), 405, { Allow: 'POST' }),
  )
  app.notFound(() =>
    refusalResponse(
      new PleachError(
        'not_found',
        'There is nothing here. pleach serves POST /mcp and POST /api/COMMAND.',
      ),
    ),
  )

  return async (request, client = {}) => app.fetch(request, { address: client.address })
}

/** An SVG can hold scripts, so beside the sandbox it is offered only as a download or an `<img>`. */
function imageResponse({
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
