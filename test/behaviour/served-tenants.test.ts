import { describe, expect, test } from 'vitest'
import { createHttpHandler } from '../../src/entry-points/http.js'
import { clientOf } from '../support/server.js'
import { dump, testWorkspace } from '../support/workspace.js'

const FILES = [
  { path: 'scripts/echo.ts', content: 'export default async (input) => input' },
  { path: 'triggers/hook.json', content: '{"on":"webhook","script":"echo"}' },
]

/** A workspace with one webhook and one image, whose bytes name it. */
async function tenant(name: string) {
  const workspace = await testWorkspace({ requireActor: true })
  const { call } = workspace.as(1)
  await call('apply', { files: FILES })
  const { id } = await call('creative_create_service', { description: name })
  const images = [{ filename: 'a.svg', data: btoa(`<svg>${name}</svg>`) }]
  await call('message_post', { topic_id: id, images })

  const [image] = /\/assets\/[\w-]+/.exec(await call('topic_messages', { topic_ids: [id] }))
  return { workspace, call, image, hook: (await call('describe', { name: 'hook' })).url }
}

const twoTenants = async () => ({ north: await tenant('north'), south: await tenant('south') })

describe.each([
  [
    'a path prefix',
    { basePath: '/teams/:team/pleach' },
    (name) => `http://localhost/teams/${name}/pleach`,
    (url) => url.pathname.split('/')[2],
  ],
  [
    'a host name',
    { allowedHosts: ['*.Example.com'] },
    (name) => `https://${name}.example.com`,
    (url) => url.hostname.split('.')[0],
  ],
])('tenants that are told apart by %s', (_, options, urlOf, nameIn) => {
  async function served(more = {}) {
    const tenants = await twoTenants()
    const handler = createHttpHandler({
      ...options,
      ...more,
      authenticate(request) {
        const workspace = tenants[nameIn(new URL(request.url))]?.workspace
        return workspace && { workspace, actor: request.headers.get('User') }
      },
    })
    return { ...tenants, at: (name) => clientOf(urlOf(name), handler) }
  }

  test('each have their webhooks and images, with no login', async () => {
    const { at, ...tenants } = await served()
    for (const [name, { hook, image, call }] of Object.entries(tenants)) {
      const { run } = (await at(name).post(hook, 'of-the-sender', { name })).body
      expect(await call('run_wait', { run, wait: 50 })).toMatchObject({ result: { name } })
      expect(await (await at(name).get(image)).text()).toBe(`<svg>${name}</svg>`)
      expect((await at(name).get(hook)).status).toBe(405)
    }
  })

  test("never open one tenant's URL at another's, or at nobody's", async () => {
    const { at, north, south } = await served()
    const stores = () => Promise.all([north, south].map(({ workspace }) => dump(workspace.store)))
    const before = await stores()

    for (const name of ['south', 'west']) {
      expect((await at(name).post(north.hook, undefined, {}, { User: '1' })).status).toBe(404)
      expect((await at(name).get(north.image)).status).toBe(404)
    }
    expect((await at('west').post(north.hook)).body.error).toContain('{ workspace }')
    expect(await stores()).toEqual(before)
  })

  test('get nothing else without a login', async () => {
    const north = (await served()).at('north')
    for (const path of ['/api/whoami', '/mcp', '/events'])
      expect((await north.post(path)).status).toBe(401)
    expect((await north.get('/api/openapi.json')).status).toBe(401)
    expect((await north.api('whoami', undefined, {}, { User: '1' })).status).toBe(200)
  })

  test("are not slowed by a flood of another's webhook", async () => {
    const { at, south } = await served({ requestsPerSecond: 1 })
    const flood = await Promise.all(Array.from({ length: 9 }, () => at('north').post('/hooks/old')))
    expect(flood.map(({ status }) => status)).toContain(429)
    expect((await at('south').post(south.hook)).status).toBe(200)
  })
})

test('a login that always names an actor serves the images of its workspace', async () => {
  const { north, south } = await twoTenants()
  const authenticate = () => ({ workspace: north.workspace, actor: 1, readOnly: true })
  const { get } = clientOf('http://localhost', createHttpHandler({ authenticate }))
  expect((await get(north.image)).status).toBe(200)
  expect((await get(south.image)).status).toBe(404)
})

test('beside the workspace option, authenticate is not asked about a webhook or an image', async () => {
  const { workspace, hook, image } = await tenant('north')
  const authenticate = () => Promise.reject(new Error('Asked'))
  const { get, post } = clientOf('http://localhost', createHttpHandler({ workspace, authenticate }))
  expect([(await get(image)).status, (await post(hook)).status]).toEqual([200, 200])
})

test("a base path with a parameter shows as the tenant's own, and keeps secrets out of the log", async () => {
  const { workspace, hook } = await tenant('north')
  const logged = []
  const handler = createHttpHandler({
    basePath: '/teams/:team',
    console: true,
    authenticate: () => ({ workspace, actor: 1 }),
    log: ({ path }) => logged.push(path),
  })
  const { get, post } = clientOf('http://localhost/teams/a-long%20name', handler)

  expect((await get('')).headers.get('Location')).toBe('/teams/a-long%20name/')
  expect((await (await get('/api/openapi.json')).json()).servers).toEqual([
    { url: '/teams/a-long%20name' },
  ])
  await post(hook)
  expect(logged).toEqual(['/', '/api/openapi.json', '/hooks'])
})

test.each([
  [{ Host: 'north.example.com', Origin: 'https://north.example.com' }, 200],
  [{ Host: 'north.example.com', Origin: 'https://south.example.com' }, 403],
  [{ Host: 'example.com' }, 403],
  [{ Host: 'a.north.example.com' }, 403],
  [{ Host: 'north.badexample.com' }, 403],
])('with a wildcard host, a request with %j gets %i', async (headers, status) => {
  const workspace = await testWorkspace()
  const options = { allowedHosts: ['*.example.com'], authenticate: () => ({ workspace, actor: 1 }) }
  const { api } = clientOf('http://localhost', createHttpHandler(options))
  expect((await api('whoami', undefined, {}, headers)).status).toBe(status)
})
