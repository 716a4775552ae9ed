import { createServer } from 'node:http'
import { getRequestListener } from '@hono/node-server'
import { PleachError } from '../../domain/commands/refusal.js'
import type { Door } from './app.js'

/** For receiving a request. An answer may take longer, since calls can wait. */
const HEADERS_TIMEOUT_MS = 10_000
const REQUEST_TIMEOUT_MS = 30_000
const MOST_CONNECTIONS = 4096

/** Longer than a proxy's or client's own, so that theirs ends first and no request meets a close. */
const KEEP_ALIVE_MS = 65_000

export interface Listening {
  readonly url: string
  /** Takes no more connections, and resolves when the requests that have begun are answered. */
  close(): Promise<void>
}

export async function listen(door: Door, host: string, port: number): Promise<Listening> {
  const timeouts = {
    headersTimeout: HEADERS_TIMEOUT_MS,
    requestTimeout: REQUEST_TIMEOUT_MS,
    keepAliveTimeout: KEEP_ALIVE_MS,
    connectionsCheckingInterval: 1000,
  }
  const listener = getRequestListener(
    (request, { incoming }) => door(request, { address: incoming.socket.remoteAddress }),
    { overrideGlobalObjects: false },
  )
  const server = createServer(timeouts, (incoming, outgoing) => void listener(incoming, outgoing))
  server.maxConnections = MOST_CONNECTIONS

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
    close: () =>
      new Promise((resolve) => {
        // A connection turns idle when its request is answered, and a closed server times none out.
        const sweep = setInterval(() => server.closeIdleConnections(), 50)
        const limit = setTimeout(() => server.closeAllConnections(), REQUEST_TIMEOUT_MS)
        server.close(() => {
          clearInterval(sweep)
          clearTimeout(limit)
          resolve()
        })
      }),
  }
}
