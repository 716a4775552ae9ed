import { expect, onTestFinished, test } from 'vitest'
import { listen } from '../../src/adapters/frontends/http/listen.js'
import { createHttpHandler } from '../../src/entry-points/http.js'
import { LIMITS } from '../../src/domain/core/commands/limits.js'
import { clientOf, tokenFor } from '../support/server.js'
import { messageTexts } from '../support/program.js'
import { begin, dial } from '../support/raw-http.js'
import { servedStore } from '../support/running-server.js'
import { eventually } from '../support/workers.js'

const POST = 'topic_message_create'

test('oversized, deeply nested and cut-off requests are refused while others are served', async () => {
  const { start, owner, token, topic_id } = await servedStore()
  const server = await start()
  const tooMuch = LIMITS.request.max + 1
  const body = JSON.stringify({ topic_id, content: 'Cut off' })

  const announced = await begin(server.url, POST, token, `Content-Length: ${tooMuch}`)
  const streamed = await begin(server.url, POST, token, 'Transfer-Encoding: chunked')
  streamed.socket.write(`${tooMuch.toString(16)}\r\n${' '.repeat(tooMuch)}`)
  const cut = await begin(server.url, POST, token, `Content-Length: ${body.length + 1}`)
  cut.socket.write(body)
  const nested = await server.postText(
    `/api/${POST}`,
    token,
    '['.repeat(100_000) + ']'.repeat(100_000),
  )
  await server.call(POST, { topic_id, content: 'During' })
  cut.socket.end()

  expect(nested.body).toMatchObject({ error: expect.stringContaining('nesting') })
  expect(nested.status).toBe(413)
  expect(await cut.closed).toMatch(/^HTTP\/1.1 400/)
  for (const line of [announced, streamed])
    await eventually(() => expect(line.received()).toMatch(/^HTTP\/1.1 413/))
  await server.call(POST, { topic_id, content: 'After' })
  expect(await messageTexts(owner, topic_id)).toEqual(['During', 'After'])
})

test('a slow head and a slow body time out, and a call that waits longer does not', async () => {
  const { owner, token } = await servedStore()
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  const listening = await listen(createHttpHandler({ workspace: owner }), '127.0.0.1', 0, 900)
  onTestFinished(() => listening.close())
  const server = clientOf(listening.url)

  const waiting = server.api('task_next', await tokenFor(owner, 'bot'), { wait: '3s' })
  const head = await dial(server.url)
  head.socket.write('POST /api/whoami HTTP/1.1\r\n')
  const body = await begin(server.url, 'whoami', token, 'Content-Length: 1000000')
  const drip = setInterval(() => body.socket.write(' '), 50)
  onTestFinished(() => clearInterval(drip))

  expect((await server.api('whoami', token)).body).toMatchObject({ actor: { id: 1 } })
  for (const line of [head, body]) expect(await line.closed).toMatch(/^HTTP\/1.1 408/)
  expect(await waiting).toMatchObject({ status: 200 })
})

test('SIGTERM finishes a request that has begun, and takes no more', async () => {
  const { start, owner, token, topic_id } = await servedStore()
  const server = await start()
  const body = JSON.stringify({ topic_id, content: 'Begun' })
  const silent = await dial(server.url)
  const begun = await begin(
    server.url,
    POST,
    token,
    `Content-Length: ${body.length}`,
    'Expect: 100-continue',
  )
  await eventually(() => expect(begun.received()).toContain('100 Continue'))

  server.signal('SIGTERM')
  expect(await silent.closed).toBe('')
  await expect(dial(server.url)).rejects.toThrow('ECONNREFUSED')
  begun.socket.write(body)

  expect(await begun.closed).toMatch(/200 OK.*Connection: close/s)
  expect(await server.ended).toEqual([0, null])
  expect(await messageTexts(owner, topic_id)).toEqual(['Begun'])
})
