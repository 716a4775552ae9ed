import { describe, expect, test } from 'vitest'
import { canRead } from '../../src/domain/core/commands/command.js'
import { parametersOf } from '../../src/domain/core/commands/parameters.js'
import { COMMANDS } from '../../src/domain/workspace/catalog.js'
import { handlerClient, tokenFor } from '../support/server.js'
import { dump, fakeClock, testWorkspace } from '../support/workspace.js'

async function opened(options = {}, workspaceOptions = {}) {
  const workspace = await testWorkspace(workspaceOptions)
  return {
    workspace,
    token: await tokenFor(workspace),
    ...handlerClient({ workspace, ...options }),
  }
}

const asTool = (tool_name, args = {}) => ({ action: 'run', tool_name, arguments: args })

/** Arguments that pass a command's schema, so that what refuses the call is the guard. */
function argumentsFor({ required = [], properties }) {
  const sample = (key, schema) => {
    if (schema.anyOf ?? schema.oneOf) return sample(key, (schema.anyOf ?? schema.oneOf)[0])
    if (schema.enum ?? schema.const) return schema.const ?? schema.enum[0]
    const type = [schema.type].flat()[0]
    if (type === 'array') return [sample(key, schema.items ?? {})]
    if (type === 'object') return argumentsFor(schema)
    return (
      { integer: 1, number: 1, boolean: true }[type] ??
      SAMPLES[key] ??
      (/ids?$/.test(key) ? '1' : 'abcd')
    )
  }
  return Object.fromEntries(required.map((key) => [key, sample(key, properties[key])]))
}
const SAMPLES = { schedule: '0 9 * * *', run: '1' }
const callsOf = (commands) =>
  commands.map((command) => [command.name, argumentsFor(parametersOf(command))])

/** The calls that are not refused as expected, directly or through `meta_tool`. */
async function exceptions({ api, workspace }, token, commands, code, reason = /./) {
  const before = await dump(workspace.store)
  const found = []
  expect(commands.length).toBeGreaterThan(0)
  for (const [name, args] of callsOf(commands)) {
    const direct = (await api(name, token, args)).body
    const indirect = (await api('meta_tool', token, asTool(name, args))).body
    if (direct.code !== code || !reason.test(direct.error) || indirect.code !== code)
      found.push([name, direct.error, indirect.error])
  }
  expect(await dump(workspace.store)).toEqual(before)
  return found
}

describe('over the whole registry', () => {
  test('no command works without a token', async () => {
    const server = await opened()
    expect(await exceptions(server, undefined, COMMANDS, 'unauthenticated')).toEqual([])
    expect((await server.post('/mcp')).status).toBe(401)
    expect((await server.get('/api/openapi.json')).status).toBe(401)
  })

  test('no write works with a read token', async () => {
    const server = await opened({}, { clock: fakeClock() })
    const token = await tokenFor(server.workspace, 1, 'read')
    const writes = COMMANDS.filter((command) => !canRead(command) && command.reach !== 'local')
    expect(await exceptions(server, token, writes, 'forbidden', /read-only/)).toEqual([])

    // Any reader numbers the new events, which changes nothing that a caller can see.
    await server.workspace.call('event_list')
    const before = await dump(server.workspace.store)
    for (const [name, args] of callsOf(COMMANDS.filter(canRead)))
      await server.api(name, token, args)
    expect(await dump(server.workspace.store)).toEqual(before)
    const mcp = await server.mcp(token)
    expect((await mcp.refusal('creative_create_service', { description: 'No' })).code).toBe(
      'forbidden',
    )
  })

  test("nothing reserved for a person works with an agent's token", async () => {
    const server = await opened()
    await server.workspace.call('actor_add', { name: 'bot', kind: 'agent' })
    const reserved = COMMANDS.filter(({ reach }) => reach === 'person')
    const token = await tokenFor(server.workspace, 'bot')
    expect(await exceptions(server, token, reserved, 'forbidden', /person's decision/)).toEqual([])
  })

  test("the server's own commands are refused even to the owner", async () => {
    const server = await opened()
    const local = COMMANDS.filter(({ reach }) => reach === 'local')
    expect(
      await exceptions(server, server.token, local, 'forbidden', /cannot be called remotely/),
    ).toEqual([])
  })
})

test("a revoked, an expired and another environment's token are refused", async () => {
  const clock = fakeClock()
  const { workspace, api, token } = await opened({}, { clock })
  const brief = await tokenFor(workspace, 1, 'full', { expires: '1h' })
  for (const good of [token, brief]) expect((await api('whoami', good)).status).toBe(200)

  await workspace.call('token_revoke', { id: 1 })
  clock.advance(3_600_000)
  const foreign = (await opened()).token
  for (const [bad, why] of [
    [token, 'revoked'],
    [brief, 'expired'],
    [foreign, 'does not belong to this environment'],
  ])
    expect(await api('whoami', bad)).toMatchObject({
      status: 401,
      body: { error: expect.stringContaining(why) },
    })
})

test('two setups at once make one account, and a bad one spends nothing', async () => {
  const workspace = await testWorkspace()
  const { post, api } = handlerClient({ workspace })
  const { token } = await workspace.call('setup_begin')
  expect((await api('whoami', token)).status).toBe(401)
  expect((await post('/setup', token, ['ana'])).status).toBe(400)

  const both = await Promise.all(['ana', 'ben'].map((name) => post('/setup', token, { name })))
  expect(both.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 409])
  const { actor } = both.find(({ status }) => status === 200).body
  expect((await workspace.call('token_list')).tokens).toMatchObject([{ actor }])
  expect(await workspace.call('setup_begin')).toEqual({ token: null })
})

test.each([
  ['login', 'token in a file'],
  ['setup', 'first account'],
  ['files', 'own disk'],
])('%s is refused as a tool, with the reason', async (name, reason) => {
  const { mcp, api, token } = await opened()
  const refusal = { code: 'forbidden', error: expect.stringContaining(reason) }
  expect(await (await mcp(token)).refusal(name)).toMatchObject(refusal)
  expect((await api(name, token)).body).toMatchObject(refusal)
})

test.each([
  [{ Host: 'localhost:4646', Origin: 'http://localhost:4646' }, 200],
  [{ Host: '[::1]:4646' }, 200],
  [{ Host: 'Team.example' }, 200],
  [{ Host: '127.0.0.1:4646', Origin: 'https://team.example' }, 200],
  [{ Host: 'other.example' }, 403],
  [{ Host: 'other.example', Origin: 'http://other.example' }, 403],
  [{ Origin: 'https://other.example' }, 403],
  [{ Origin: 'null' }, 403],
  [{ Host: '127.0.0.1:4646', Origin: 'http://127.0.0.1:3000' }, 403],
])('a request with %j gets %i', async (headers, status) => {
  const { api, token } = await opened({ allowedHosts: ['127.0.0.1', 'team.example'] })
  expect((await api('whoami', token, {}, headers)).status).toBe(status)
})

test('repeated bad tokens get 429, and a good one still works', async () => {
  const { api, token } = await opened()
  const answers = await Promise.all(Array.from({ length: 40 }, () => api('whoami', 'pleach_wrong')))
  expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([401, 429]))
  expect(
    Number(answers.find(({ status }) => status === 429).headers.get('Retry-After')),
  ).toBeGreaterThan(0)
  expect((await api('whoami', token)).status).toBe(200)
})

test("one actor's flood gets 429, and slows no other", async () => {
  const { workspace, api, token } = await opened({ requestsPerSecond: 1 })
  await workspace.call('actor_add', { name: 'bot', kind: 'agent' })
  const answers = await Promise.all(Array.from({ length: 20 }, () => api('whoami', token)))
  expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200, 429]))
  expect((await api('whoami', await tokenFor(workspace, 'bot'))).status).toBe(200)
})

test.each([
  [undefined, ''],
  ['/pleach', '/pleach'],
  ['pleach/', '/pleach'],
])('mounted at %s, the OpenAPI document leads to every command', async (basePath, mount) => {
  const { get, token } = await opened({ basePath })
  const { servers, paths } = await (await get(`${mount}/api/openapi.json`, token)).json()
  expect(servers).toEqual([{ url: mount || '/' }])
  expect(Object.keys(paths)).toEqual([
    ...COMMANDS.filter(({ reach }) => reach !== 'local').map(({ name }) => `/api/${name}`),
    '/events',
  ])
  expect(
    paths['/api/token_create'].post.requestBody.content['application/json'].schema.required,
  ).toEqual(['for', 'scope'])
})

test("a host's authenticate picks the workspace, actor and scope", async () => {
  const [north, south] = [await testWorkspace(), await testWorkspace()]
  await north.call('actor_add', { name: 'bot', kind: 'agent' })
  const visitors = {
    bot: { workspace: north, actor: 'bot' },
    reader: { workspace: south, actor: 1, readOnly: true },
    stray: { workspace: south, actor: 'bot' },
    nameless: { workspace: south, actor: undefined },
  }
  const { api, post } = handlerClient({
    authenticate: (request) => visitors[request.headers.get('Session')],
  })
  const whoami = (Session) => api('whoami', undefined, {}, { Session })

  expect((await whoami('bot')).body).toMatchObject({ actor: { name: 'bot' }, scope: 'full' })
  expect((await whoami('reader')).body).toMatchObject({ actor: { id: 1 }, scope: 'read' })
  for (const session of ['stray', 'nameless', 'unknown'])
    expect((await whoami(session)).status).toBe(401)
  expect((await api('whoami', await tokenFor(north))).status).toBe(401)
  expect((await post('/setup')).status).toBe(404)
})
