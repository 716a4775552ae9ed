import { Hono } from 'hono'
import { OWNER_ID } from '../../../domain/access/index.js'
import type { FaultListener } from '../../../domain/core/index.js'
import { type Caller, reportedRefusal, type Workspace } from '../../../domain/workspace/index.js'
import { PleachError } from '../../../ports/index.js'
import { Admission, Throttled } from './admission.js'
import { readJson, readText } from './body.js'
import { CrossOrigin, type CrossOriginOptions } from './cross-origin.js'
import { eventStream } from './event-stream.js'
import { liveAnswers } from './live-answers.js'
import { assetsUrlOf, basePathOf, mountOf, routeOf } from './mount.js'
import { openApiDocument } from './openapi.js'
import { checkHost, isOwnPage, pageRefusal } from './origins.js'
import { PAGE_FILES, pageFile } from './page.js'
import { type LogEntry, loggedActor, loggedPath } from './request-log.js'
import {
  answerResponse,
  imageResponse,
  refusalResponse,
  SAFETY_HEADERS,
  wrongMethod,
} from './responses.js'
import { signInRoutes } from './sign-in.js'
import type { Watching } from './streams.js'
import { Viewers } from './viewers.js'
import {
  type Authenticate,
  byToken,
  callerOf,
  nobody,
  type Tenant,
  tokenOf,
  type Visitor,
} from './visitors.js'

export type { LogEntry }

const HOOK_BODY = { max: 1024 * 1024, of: 'bytes in the body of a webhook' }

export interface HttpHandlerOptions extends CrossOriginOptions {
  /** Whose tokens, setup, webhooks and images are served. Leave it out to serve many tenants. */
  readonly workspace?: Pick<Workspace, 'as'>
  /**
   * The host's own login, in place of pleach's tokens. With no `workspace` option it also says whose
   * webhook or image a URL is: their senders have no login, so give `{ workspace }` with no actor.
   */
  readonly authenticate?: Authenticate<Tenant>
  /** Whether to serve the console at `/`. Unless given, it is served if there is no `authenticate`. */
  readonly console?: boolean
  /** Names that the server answers to, beside `localhost` and IP addresses. `*.example.com` is any one label. */
  readonly allowedHosts?: readonly string[]
  /** Where it is mounted, such as `/pleach` or `/teams/:team/pleach`. */
  readonly basePath?: string
  /** For each actor. 1,000 unless given; twice as many may come at once. */
  readonly requestsPerSecond?: number
  /** Ends the calls that are waiting, so that the server can stop. */
  readonly closing?: AbortSignal
  readonly log?: (entry: LogEntry) => void
  /** Called with the cause of each internal error, which no client gets. */
  readonly onFault?: FaultListener
}

export type ServeMcp = (asked: {
  caller: Caller
  sender: string
  readOnly: boolean
  request: Request
  readBody: () => Promise<unknown>
}) => Promise<Response>

/** `address` is the client's, by which bad tokens are counted. */
export type HttpHandler = (
  request: Request,
  client?: { readonly address?: string },
) => Promise<Response>

export function createHandler(
  options: HttpHandlerOptions,
  serveMcp: ServeMcp,
  pageFolder: URL,
): HttpHandler {
  const { workspace, allowedHosts = [], requestsPerSecond = 1000, closing } = options
  const basePath = basePathOf(options.basePath)
  const authenticate = options.authenticate ?? (workspace && byToken(workspace))
  if (!authenticate)
    throw new PleachError(
      'invalid',
      'The HTTP handler needs the workspace option or the authenticate option.',
    )

  const crossOrigin = new CrossOrigin(options, options.authenticate !== undefined)
  const admission = new Admission(authenticate, requestsPerSecond)
  const root = new Hono<{
    Bindings: { address?: string }
    Variables: { visitor?: Visitor }
  }>()
  const app = root.basePath(basePath)

  app.use(async (c, next) => {
    const start = performance.now()
    await next()
    for (const [name, value] of Object.entries(SAFETY_HEADERS))
      if (!c.res.headers.has(name)) c.res.headers.set(name, value)
    crossOrigin.share(c.req.raw, c.res)
    options.log?.({
      method: c.req.method,
      path: loggedPath(routeOf(c.req.path, basePath)),
      status: c.res.status,
      ms: Math.round(performance.now() - start),
      actor: loggedActor(c.get('visitor')?.actor),
    })
  })
  app.onError((error) => {
    if (error instanceof Throttled)
      return refusalResponse(error, 429, { 'Retry-After': String(error.seconds) })
    return refusalResponse(reportedRefusal(error, options.onFault))
  })

  // Whatever is refused later, a listed page can then read why.
  app.use(async (c, next) => crossOrigin.preflight(c.req.raw) ?? next())

  // Before the check of the host's name, which a load balancer's probe may not know.
  app.get('/healthz', async () => {
    await workspace
      ?.as(OWNER_ID)
      .call('whoami')
      .catch((error: unknown) => {
        reportedRefusal(error, options.onFault)
        throw new PleachError('unavailable', 'The store cannot be reached.')
      })
    return answerResponse({ ok: true })
  })
  app.use(async (c, next) => {
    checkHost(c.req.raw, allowedHosts)
    crossOrigin.check(c.req.raw, allowedHosts)
    await next()
  })

  const workspaceOf = async (request: Request) => workspace ?? admission.workspaceOf(request)
  app.post('/hooks/:token', async (c) => {
    const hooked = await workspaceOf(c.req.raw)
    if (!hooked.as(OWNER_ID).commands.some(({ name }) => name === 'hook_fire')) return c.notFound()
    admission.admitHook(hooked, c.env.address)
    const args = { token: c.req.param('token'), body: await readText(c.req.raw, HOOK_BODY) }
    return answerResponse(await hooked.as(OWNER_ID).call('hook_fire', args))
  })
  app.get('/assets/:token', async (c) => {
    const owner = (await workspaceOf(c.req.raw)).as(OWNER_ID)
    return imageResponse(await owner.call('asset_read', { token: c.req.param('token') }))
  })
  if (workspace && !options.authenticate) {
    for (const [path, route] of Object.entries(signInRoutes(workspace, basePath))) {
      app.post(path, (c) => {
        if (!isOwnPage(c.req.raw, allowedHosts))
          throw pageRefusal(c.req.raw, "Only the server's own page can set it up or sign in.")
        return admission.guard(c.env.address, () => route(c.req.raw))
      })
    }
  }

  if (options.console ?? !options.authenticate) {
    for (const [path, [name, type]] of Object.entries(PAGE_FILES)) {
      const answer = pageFile(new URL(name, pageFolder), type, options.authenticate !== undefined)
      // The page names its files relative to itself, so under a base path it needs the slash.
      if (path === '/' && basePath !== '')
        app.get('/', (c) => c.redirect(`${mountOf(c.req.raw, basePath)}/`))
      root.get(basePath + path, (c) => answer(c.req.raw))
    }
  }

  for (const path of ['/mcp', '/api/*', '/events']) {
    app.use(path, async (c, next) => {
      c.set('visitor', await admission.admit(c.req.raw, c.env.address))
      await next()
    })
  }
  const visitorOf = (visitor: Visitor | undefined): Visitor => {
    if (!visitor) throw nobody()
    return visitor
  }
  const callerFor = (visitor: Visitor, request: Request): Caller =>
    callerOf(visitor, request, {
      closing,
      isSignedIn: () => admission.isStill(visitor, request),
      assetsUrl: assetsUrlOf(request, basePath),
    })

  app.post('/mcp', async (c) => {
    const visitor = visitorOf(c.get('visitor'))
    const request = c.req.raw
    return serveMcp({
      caller: callerFor(visitor, request),
      sender: JSON.stringify([admission.keyOf(visitor), tokenOf(request)]),
      readOnly: visitor.readOnly === true,
      request,
      readBody: () => readJson(request),
    })
  })
  app.get('/api/openapi.json', (c) =>
    answerResponse(
      openApiDocument(
        callerOf(visitorOf(c.get('visitor')), c.req.raw).commands,
        mountOf(c.req.raw, basePath),
      ),
    ),
  )
  app.post('/api/:command', async (c) => {
    const caller = callerFor(visitorOf(c.get('visitor')), c.req.raw)
    const once = c.req.header('Idempotency-Key')
    return answerResponse(
      await caller.call(c.req.param('command'), await readJson(c.req.raw), { once }),
    )
  })
  const viewers = new Viewers()
  const watchingOf = (request: Request, visitor: Visitor | undefined): Watching => ({
    request,
    visitor: visitorOf(visitor),
    assetsUrl: assetsUrlOf(request, basePath),
    identify: () => admission.identify(request),
    credential: options.authenticate ? undefined : JSON.stringify(tokenOf(request)),
    closing,
    onFault: options.onFault,
  })
  app.get('/events', (c) => eventStream(watchingOf(c.req.raw, c.get('visitor'))))
  app.post('/events', async (c) =>
    liveAnswers(await readJson(c.req.raw), watchingOf(c.req.raw, c.get('visitor')), viewers),
  )
  app.all('/events', () => wrongMethod('GET', 'POST'))
  app.on('ALL', ['/mcp', '/api/:command', '/hooks/:token'], () => wrongMethod('POST'))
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
