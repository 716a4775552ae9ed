import { setTimeout as sleep } from 'node:timers/promises'
import type { ServeRequest, Target } from '../adapters/frontends/cli/host.js'
import { originOf } from '../adapters/frontends/http/cross-origin.js'
import { listen, type Listening } from '../adapters/frontends/http/listen.js'
import { announceServer } from '../adapters/frontends/http/running-servers.js'
import { faultLogger } from '../adapters/frontends/kit/fault-log.js'
import { sha256 } from '../adapters/services/system/digest.js'
import { storeIdOf } from '../adapters/stores/location/store-id.js'
import { isoTime, toJson } from '../domain/core/index.js'
import { reportedRefusal, type Workspace } from '../domain/workspace/index.js'
import {
  createHttpHandler,
  type HttpHandler,
  type HttpHandlerOptions,
} from '../entry-points/http.js'
import { PleachError } from '../ports/index.js'
import { openAsOwner, storeOf } from './program-workspace.js'

/** Another process may add timed work at any moment. */
const TICK_MS = 1000

const logFault = faultLogger((fault) => log({ fault }))

export interface ServerOptions extends Pick<
  HttpHandlerOptions,
  'allowedHosts' | 'allowedOrigins' | 'requestsPerSecond'
> {
  readonly host: string
  /** It takes the first that is free. */
  readonly ports: readonly number[]
  readonly logsRequests: boolean
  onListening(url: string): Promise<void>
}

export async function serve(
  target: Target,
  { port, onReady, ...options }: ServeRequest,
): Promise<void> {
  if (target.server)
    throw new PleachError(
      'invalid',
      'A server needs a store, not another server. Give --store, and leave out --profile and PLEACH_URL.',
    )

  // A mistake in one is refused before a store is made.
  const allowedOrigins = options.allowedOrigins.map(originOf)

  const opened = openAsOwner(target, {
    onCreated: (path) => log({ event: `Created a workspace in ${path}` }),
    onFault: logFault,
  })
  try {
    const workspace = await opened.open()
    await runServer(workspace, storeOf(target), {
      ...options,
      allowedOrigins,
      ports: [port],
      logsRequests: true,
      onListening: async (url) =>
        onReady({ url, setup_token: (await workspace.call('setup_begin')).token }),
    })
  } finally {
    await opened.close()
  }
}

/** Until SIGTERM or SIGINT. */
export async function runServer(
  workspace: Workspace,
  store: string,
  options: ServerOptions,
): Promise<void> {
  const { host, ports, allowedHosts = [], allowedOrigins, requestsPerSecond } = options
  const closing = new AbortController()
  const stop = () => closing.abort()
  process.getBuiltinModule('node:events').setMaxListeners(0, closing.signal)

  const handler = createHttpHandler({
    workspace,
    allowedHosts: [host, ...allowedHosts],
    allowedOrigins,
    requestsPerSecond,
    closing: closing.signal,
    log: options.logsRequests ? log : undefined,
    onFault: logFault,
  })
  const server = await listenOnFirstFree(handler, host, ports)
  process.once('SIGTERM', stop).once('SIGINT', stop)
  const storeId = storeIdOf(store, sha256)
  const withdraw = storeId === undefined ? undefined : announceServer(storeId, server.url)
  try {
    await options.onListening(server.url)
    await keepTicking(workspace, closing.signal)
  } finally {
    stop()
    withdraw?.()
    await server.close()
  }
}

function listenOnFirstFree(
  handler: HttpHandler,
  host: string,
  [port = 0, ...others]: readonly number[],
): Promise<Listening> {
  const attempt = listen(handler, host, port)
  return others.length === 0
    ? attempt
    : attempt.catch(() => listenOnFirstFree(handler, host, others))
}

function log(entry: object): void {
  process.stderr.write(`${toJson({ time: isoTime(Date.now()), ...entry })}\n`)
}

async function keepTicking(workspace: Workspace, signal: AbortSignal): Promise<void> {
  let logged = ''
  while (!signal.aborted) {
    const problem = await workspace.tick().then(
      () => '',
      (error: unknown) => reportedRefusal(error, logFault).message,
    )
    if (problem !== logged)
      log(problem === '' ? { event: 'The store is back.' } : { error: problem })
    logged = problem
    await sleep(TICK_MS, undefined, { signal }).catch(() => undefined)
  }
}
