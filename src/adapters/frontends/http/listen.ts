import { createServer, type Server, type ServerResponse } from 'node:http'
import type { Socket } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import { PleachError } from '../../../ports/index.js'
import type { HttpHandler } from './app.js'

/** For receiving a request. An answer may take longer, since calls can wait. */
const REQUEST_TIMEOUT_MS = 30_000
const MOST_CONNECTIONS = 4096

/**
 * Longer than a proxy's or client's own, so that theirs ends first and no request is sent on a
 * closing socket.
 */
const KEEP_ALIVE_MS = 65_000

export interface Listening {
  readonly url: string
  /** Stops listening, and resolves when the requests that have begun are answered. */
  close(): Promise<void>
}

export async function listen(
  handler: HttpHandler,
  host: string,
  port: number,
  requestTimeout = REQUEST_TIMEOUT_MS,
): Promise<Listening> {
  const timeouts = {
    headersTimeout: Math.ceil(requestTimeout / 3),
    requestTimeout,
    keepAliveTimeout: KEEP_ALIVE_MS,
    connectionsCheckingInterval: 1000,
  }
  const listener = getRequestListener(
    (request, { incoming }) => handler(request, { address: incoming.socket.remoteAddress }),
    { overrideGlobalObjects: false },
  )
  const server = createServer(timeouts, (incoming, outgoing) => void listener(incoming, outgoing))
  server.maxConnections = MOST_CONNECTIONS
  const close = gentleClose(server, requestTimeout)

  await new Promise<void>((resolve, reject) => {
    server.once('error', (error: NodeJS.ErrnoException) => {
      const why =
        error.code === 'EADDRINUSE'
          ? 'something else listens there'
          : `the system says ${error.code}`
      reject(
        new PleachError(
          'unavailable',
          `Cannot listen on ${host} port ${port}: ${why}. Choose another --port or --host.`,
          { cause: error },
        ),
      )
    })
    server.listen(port, host, resolve)
  })

  const address = server.address()
  const name =
    host === '0.0.0.0' || host === '::' ? 'localhost' : host.includes(':') ? `[${host}]` : host
  return {
    url: `http://${name}:${typeof address === 'object' ? address?.port : port}`,
    close,
  }
}

/**
 * Node's own close waits for a socket that never sent a request, and serves a busy one for ever.
 */
function gentleClose(server: Server, patienceMs: number): () => Promise<void> {
  const latestAnswers = new Map<Socket, ServerResponse | undefined>()
  server.on('connection', (socket: Socket) => {
    latestAnswers.set(socket, undefined)
    socket.once('close', () => latestAnswers.delete(socket))
  })
  server.prependListener('request', ({ socket }, outgoing) => {
    if (!server.listening) outgoing.shouldKeepAlive = false
    latestAnswers.set(socket, outgoing)
    outgoing.once('finish', () => {
      if (latestAnswers.get(socket) === outgoing) latestAnswers.set(socket, undefined)
    })
  })

  return () =>
    new Promise((resolve) => {
      for (const answer of latestAnswers.values()) if (answer) answer.shouldKeepAlive = false
      // A socket becomes idle when its request is answered, and a closed server times none out.
      const sweep = setInterval(() => {
        server.closeIdleConnections()
        for (const socket of latestAnswers.keys()) if (socket.bytesRead === 0) socket.destroy()
      }, 50)
      const limit = setTimeout(() => server.closeAllConnections(), patienceMs)
      server.close(() => {
        clearInterval(sweep)
        clearTimeout(limit)
        resolve()
      })
    })
}
