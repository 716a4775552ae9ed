import type { ServerResponse } from 'node:http'
import { gzipSync } from 'node:zlib'
import { expect } from 'vitest'
import { LIMITS } from '../../domain/core/index.js'
import type { HttpRequest, Network } from '../../ports/index.js'
import { withServer } from './loopback.js'
import { type Cases, declareSuite, type PortContractOptions } from './suite.js'

const MAX_BYTES = LIMITS.responseBytes.max
const SECRET = 'hedge-secret-41'
const FAILED_AFTER_SENDING = { maybeSent: true }

/** With a secret in each of its parts. */
function post(origin: string, headers: HttpRequest['headers'] = {}): HttpRequest {
  return {
    method: 'POST',
    url: `${origin}/?key=${SECRET}`,
    headers: { authorization: `Bearer ${SECRET}`, ...headers },
    body: SECRET,
  }
}

function get(url: string): HttpRequest {
  return { method: 'GET', url, headers: {} }
}

/** Sends it, and checks what holds for every failure. */
async function expectFailure(network: Network, request: HttpRequest): Promise<unknown> {
  const sending = network.send(request, MAX_BYTES)
  await expect(sending).resolves.toHaveProperty('failure')

  const outcome = await sending
  expect(JSON.stringify(outcome), 'A failure holds nothing of the request').not.toContain(SECRET)
  return outcome
}

/** Answers with the status that the path names. */
function answerWithStatus(response: ServerResponse, { url = '' }): void {
  const headers = { location: '/200', 'retry-after': '0', 'set-cookie': 'visit=1' }
  response.writeHead(Number(url.slice(1)), headers).end('why')
}

export const NETWORK_CASES: Cases<Network> = {
  async 'the method, path, headers and body arrive as they were given'(create) {
    const network = await create()
    const [path, body] = ['/a%2Fb?q=%C3%A9+1&q=2', ' {"b": 1,  "a": "é😀"}\n']
    const headers = { authorization: 'Bearer abc', 'content-type': 'application/json' }
    const methods = ['POST', 'PUT', 'PATCH', 'DELETE']

    await withServer(
      (response) => response.end(),
      async ({ origin, received }) => {
        for (const method of methods)
          await network.send({ method, url: origin + path, headers, body }, MAX_BYTES)
        expect(received).toMatchObject(
          methods.map((method) => ({ method, url: path, headers, body })),
        )
      },
    )
  },

  async 'the answer has its text whole, and the names of its headers in lower case'(create) {
    const network = await create()
    // Long enough to come in pieces, which end within a character.
    const body = `{"text": "${'계'.repeat(100_000)}"}\n`

    await withServer(
      (response) =>
        response.writeHead(201, { 'X-Trace': 'Ab', 'Content-Type': 'application/json' }).end(body),
      async ({ origin }) => {
        const answer = await network.send(get(origin), MAX_BYTES)
        expect({ ...answer, body: 'body' in answer && answer.body === body }).toMatchObject({
          status: 201,
          headers: { 'x-trace': 'Ab' },
          body: true,
        })
      },
    )
  },

  async 'every status is an answer: no redirect is followed, and nothing is sent again'(create) {
    const network = await create()
    const statuses = [301, 302, 307, 401, 404, 429, 500, 503]

    await withServer(answerWithStatus, async ({ origin, received }) => {
      for (const status of statuses) {
        await expect(network.send(get(`${origin}/${status}`), MAX_BYTES)).resolves.toMatchObject({
          status,
          headers: { location: '/200' },
          body: 'why',
        })
      }
      expect(received.map(({ url }) => url)).toEqual(statuses.map((status) => `/${status}`))
    })
  },

  async 'an answer without a body has empty text, and leaves no cookie behind'(create) {
    const network = await create()
    await withServer(answerWithStatus, async ({ origin, received }) => {
      const head = { ...get(`${origin}/200`), method: 'HEAD' }
      expect(await network.send(head, MAX_BYTES)).toMatchObject({ status: 200, body: '' })
      expect(await network.send(get(`${origin}/204`), MAX_BYTES)).toMatchObject({ body: '' })
      expect(received[1]?.headers).not.toHaveProperty('cookie')
    })
  },

  async 'an answer may have maxBytes, and one byte more is a failure, not a cut'(create) {
    const network = await create()
    const body = 'é'.repeat(500)

    await withServer(
      (response, { headers }) => {
        // What counts is the size once it is unpacked, of which no header tells.
        const isPacked = headers['accept-encoding']?.includes('gzip')
        response.writeHead(200, isPacked ? { 'content-encoding': 'gzip' } : {})
        response.end(isPacked ? gzipSync(body) : body)
      },
      async ({ origin }) => {
        expect(await network.send(get(origin), 1000)).toMatchObject({ body })
        expect(await network.send(get(origin), 999)).toMatchObject(FAILED_AFTER_SENDING)
      },
    )
  },

  async 'it stops reading an answer that is far too long'(create) {
    const network = await create()
    const piece = Buffer.alloc(MAX_BYTES, 'x')
    let piecesLeft = 256

    await withServer(
      function pour(response) {
        if (--piecesLeft === 0) response.end()
        else response.write(piece, (error) => error || pour(response))
      },
      async ({ origin }) => {
        expect(await expectFailure(network, get(origin))).toMatchObject(FAILED_AFTER_SENDING)
        expect(piecesLeft, 'It read the whole answer into memory').toBeGreaterThan(0)
      },
    )
  },

  async 'a connection that breaks after the request is a failure that may have been sent'(create) {
    const network = await create()
    await withServer(
      (response) => response.destroy(),
      async ({ origin, received }) => {
        expect(await expectFailure(network, post(origin))).toMatchObject(FAILED_AFTER_SENDING)
        expect(received, 'A request is sent once').toHaveLength(1)
      },
    )
  },

  async 'half of an answer is a failure'(create) {
    const network = await create()
    await withServer(
      (response) =>
        response.writeHead(200, { 'content-length': 99 }).write('half', () => response.destroy()),
      async ({ origin }) => {
        expect(await expectFailure(network, post(origin))).toMatchObject(FAILED_AFTER_SENDING)
      },
    )
  },

  async 'a refused connection, or a header that HTTP forbids, is a failure'(create) {
    const network = await create()
    await withServer(
      (response) => response.end(),
      async (server) => {
        await expectFailure(network, post(await server.deadOrigin()))
        await expectFailure(network, post(server.origin, { 'bad name': `${SECRET}\nmore` }))
        expect(server.received).toEqual([])
      },
    )
  },
}

/** It sends only to a server that it starts on 127.0.0.1, which the adapter has to allow. */
export function networkContract(options: PortContractOptions<Network>): void {
  declareSuite('network', NETWORK_CASES, options)
}
