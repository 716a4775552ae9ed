import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import { connect } from 'node:net'
import { text } from 'node:stream/consumers'

const HOST = '127.0.0.1'

export interface Received {
  readonly method?: string
  readonly url?: string
  readonly headers: IncomingHttpHeaders
  readonly body: string
}

export interface Loopback {
  readonly origin: string
  readonly received: readonly Received[]
  /** An origin that refuses connections. Its port is held, so no other program can be there. */
  deadOrigin(): Promise<string>
}

/** Runs the check against a server of its own, and stops that afterwards. */
export async function withServer(
  answer: (response: ServerResponse, request: Received) => void,
  check: (server: Loopback) => Promise<void>,
): Promise<void> {
  const received: Received[] = []
  const server = createServer((incoming, response) => {
    const { method, url, headers } = incoming
    const respond = (body: string): void => {
      received.push({ method, url, headers, body })
      answer(response, { method, url, headers, body })
    }
    text(incoming).then(respond, () => response.destroy())
  }).listen(0, HOST)

  await once(server, 'listening')
  const address = server.address()
  assert.ok(typeof address === 'object' && address)
  const { port } = address

  async function deadOrigin(): Promise<string> {
    const holder = connect({ port, host: HOST, localAddress: HOST })
    holder.on('error', () => undefined).resume()
    await once(holder, 'connect')
    return `http://${HOST}:${holder.localPort}`
  }

  try {
    await check({ origin: `http://${HOST}:${port}`, received, deadOrigin })
  } finally {
    server.close().closeAllConnections()
  }
}
