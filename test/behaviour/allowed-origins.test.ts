import { describe, expect, test } from 'vitest'
import { createHttpHandler } from '../../src/entry-points/http.js'
import { clientOf, signIn, tokenFor } from '../support/server.js'
import { dump, testWorkspace } from '../support/workspace.js'

const APP = 'https://app.example.com'
const FROM_APP = { Origin: APP }

async function served(optionsOf = (_workspace) => ({})) {
  const workspace = await testWorkspace()
  const handler = createHttpHandler({ workspace, allowedOrigins: [APP], ...optionsOf(workspace) })
  const request = (path, init) => handler(new Request(`http://localhost${path}`, init))
  const preflight = (Origin, path = '/api/whoami') =>
    request(path, {
      method: 'OPTIONS',
      headers: {
        Origin,
        'Access-Control-Request-Method': 'POST',
        'Access-Control-Request-Headers': 'authorization,x-session',
      },
    })
  const client = clientOf('http://localhost', handler)
  return { ...client, workspace, request, preflight, token: await tokenFor(workspace) }
}

const corsOf = ({ headers }) =>
  Object.fromEntries([...headers].filter(([name]) => /^access-control|^vary/.test(name)))

test("a listed page's preflight needs no token, and allows the headers that it asks for", async () => {
  const response = await (await served()).preflight(APP)
  expect(response.status).toBe(204)
  expect(corsOf(response)).toEqual({
    'access-control-allow-origin': APP,
    'access-control-allow-methods': 'GET, POST',
    'access-control-allow-headers': 'authorization,x-session',
    'access-control-expose-headers': 'Content-Disposition, Retry-After, WWW-Authenticate',
    'access-control-max-age': '7200',
    vary: 'Access-Control-Request-Headers, Origin',
  })
})

test('a listed page can read answers, refusals, streams and images', async () => {
  const { workspace, api, post, request, token } = await served(() => ({ requestsPerSecond: 100 }))
  const { id } = await workspace.call('creative_create_service', { description: 'Plan' })
  const images = [{ filename: 'a.svg', data: btoa('<svg></svg>') }]
  await workspace.call('message_post', { topic_id: id, images })
  const [image] = /\/assets\/[\w-]+/.exec(await workspace.call('topic_messages', { topic_ids: id }))

  const headers = { ...FROM_APP, Authorization: `Bearer ${token}` }
  const stream = await request('/events', { method: 'POST', headers, body: '{"calls":[]}' })
  await stream.body.cancel()
  const guesses = Array.from({ length: 30 }, () => api('whoami', 'pleach_wrong', {}, FROM_APP))
  const responses = [
    stream,
    await request(image, { headers: FROM_APP }),
    await request('/healthz', { headers: FROM_APP }),
    await api('creative_detail', token, { id: 99 }, FROM_APP),
    await api('whoami', token, {}, { ...FROM_APP, Host: 'other.example' }),
    await post('/nowhere', token, {}, FROM_APP),
    await request('/mcp', { headers }),
    ...(await Promise.all(guesses)),
  ]

  const statuses = new Set(responses.map(({ status }) => status))
  expect(statuses).toEqual(new Set([200, 401, 403, 404, 405, 429]))
  for (const response of responses)
    expect(corsOf(response)).toMatchObject({ 'access-control-allow-origin': APP, vary: 'Origin' })
})

test.each([
  [' HTTPS://App.Example.COM:443/ ', APP, true],
  ['https://app.example.com/board?tab=1#top', APP, true],
  ['http://localhost:5173/', 'http://localhost:5173', true],
  ['http://[::1]:80', 'http://[::1]', true],
  ['https://bücher.example', 'https://xn--bcher-kva.example', true],
  ['capacitor://LocalHost', 'capacitor://localhost', true],
  ['https://*.example.com', APP, true],
  ['*', 'https://any.example', true],
  ['https://*.example.com', 'https://example.com', false],
  ['https://*.example.com', 'https://a.app.example.com', false],
  [APP, 'http://app.example.com', false],
  [APP, 'https://app.example.com:8443', false],
  [APP, 'https://app.example.com.other.example', false],
  [APP, 'null', false],
])('with %j listed, a page from %s is let in: %s', async (listed, Origin, isLetIn) => {
  const { api, preflight, token } = await served(() => ({ allowedOrigins: [listed] }))
  const responses = [await preflight(Origin), await api('whoami', token, {}, { Origin })]

  expect(responses.map(({ status }) => status)).toEqual(isLetIn ? [204, 200] : [403, 403])
  for (const { headers } of responses)
    expect(headers.get('Access-Control-Allow-Origin')).toBe(isLetIn ? Origin : null)
})

test.each([
  '',
  'null',
  'app.example.com',
  'localhost:5173',
  'file:///page.html',
  'https://*',
  'https://a*.example.com',
  'https://ana@app.example.com',
  'https://a.example,https://b.example',
])('%j is refused as an origin', async (origin) => {
  await expect(served(() => ({ allowedOrigins: [origin] }))).rejects.toThrow(/is not an origin/)
})

test('with no list, no response has a header for other origins', async () => {
  const { api, preflight, token } = await served(() => ({ allowedOrigins: undefined }))
  expect(corsOf(await api('whoami', token))).toEqual({})
  expect(corsOf(await preflight(APP))).toEqual({})
  expect((await api('whoami', token, {}, FROM_APP)).body.error).toContain('--allow-origin')
})

describe('cookies', () => {
  const ADD = ['creative_create_service', undefined, { description: 'Plan' }]
  const cookieLogin = (workspace) => (request) =>
    request.headers.get('Cookie') === 'session=1' ? { workspace, actor: 1 } : undefined

  test.each([APP, '*'])(
    "with %s listed, the console's works on its own page alone",
    async (one) => {
      const server = await served(() => ({ allowedOrigins: [one] }))
      const { browser } = await signIn(server, server.token)
      const before = await dump(server.workspace.store)

      expect((await server.api(...ADD, { ...browser, ...FROM_APP })).status).toBe(403)
      for (const path of ['/sign-in', '/sign-in/link', '/sign-out', '/setup'])
        expect((await server.post(path, server.token, {}, FROM_APP)).status).toBe(403)
      expect(await dump(server.workspace.store)).toEqual(before)
      expect((await server.api(...ADD, { ...browser, Origin: 'http://localhost' })).status).toBe(
        200,
      )
    },
  )

  test("a host's own is refused from a listed page, and nothing is written", async () => {
    const { api, workspace } = await served((own) => ({ authenticate: cookieLogin(own) }))
    const before = await dump(workspace.store)
    const { body } = await api(...ADD, { ...FROM_APP, Cookie: 'session=1' })
    expect(body).toMatchObject({
      code: 'forbidden',
      error: expect.stringContaining('allowCookies'),
    })
    expect(await dump(workspace.store)).toEqual(before)
  })

  test("a host's own works from the listed pages with allowCookies", async () => {
    const { api } = await served((own) => ({ authenticate: cookieLogin(own), allowCookies: true }))
    const listed = await api(...ADD, { ...FROM_APP, Cookie: 'session=1' })
    expect(listed.status).toBe(200)
    expect(listed.headers.get('Access-Control-Allow-Credentials')).toBe('true')

    const other = await api(...ADD, { Origin: 'https://other.example', Cookie: 'session=1' })
    expect([other.status, corsOf(other)]).toEqual([403, { vary: 'Origin' }])
  })

  test("allowCookies is refused with *, and with pleach's own tokens", async () => {
    const any = (own) => ({ authenticate: cookieLogin(own), allowedOrigins: ['*'] })
    await expect(served((own) => ({ ...any(own), allowCookies: true }))).rejects.toThrow(/any site/)
    await expect(served(() => ({ allowCookies: true }))).rejects.toThrow(/authenticate/)
  })
})
