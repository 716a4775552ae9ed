import { parse } from 'smol-toml'
import { expect, test } from 'vitest'
import { codex } from '../../src/adapters/frontends/clients/codex.js'
import { handlerClient, tokenFor } from '../support/server.js'
import { testWorkspace } from '../support/workspace.js'

const ping = (id: number) => ({ jsonrpc: '2.0', id, method: 'ping' })
const pong = (id: number) => ({ jsonrpc: '2.0', id, result: {} })
const cancel = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } }

async function served() {
  const workspace = await testWorkspace()
  const server = handlerClient({ workspace })
  const token = await tokenFor(workspace)
  const send = (body, headers = {}) =>
    server.post('/mcp', token, body, { Accept: 'application/json, text/event-stream', ...headers })
  return { server, token, send }
}

test.each([
  ['of one request', [ping(1)], [pong(1)]],
  ['of two requests', [ping(1), ping(2)], [pong(1), pong(2)]],
  ['that cancels its own request', [ping(1), cancel], [pong(1)]],
])('a batch %s is answered with a list', async (_, batch, answers) => {
  const { send } = await served()
  expect((await send(batch)).body).toEqual(answers)
})

test('each kind of request to /mcp gets the status that the protocol gives it', async () => {
  const { server, token, send } = await served()
  expect(await send([])).toMatchObject({ status: 400, body: { error: { code: -32600 } } })
  expect(await send(cancel)).toMatchObject({ status: 202, body: '' })
  expect(await send([cancel])).toMatchObject({ status: 202, body: '' })
  expect((await send(ping(1), { 'MCP-Protocol-Version': '1999-01-01' })).status).toBe(400)
  expect((await send(ping(1), { Accept: 'application/json' })).status).toBe(406)
  expect((await server.get('/mcp', token)).status).toBe(405)
})

test.each(['tools/list', 'resources/list', 'resources/templates/list'])(
  '%s refuses a cursor that it never gave',
  async (method) => {
    const { send } = await served()
    const list = async (params) => (await send({ ...ping(1), method, params })).body
    expect(await list({ cursor: 'x' })).toMatchObject({ error: { code: -32602 } })
    expect(await list({})).toHaveProperty('result')
  },
)

test('an unknown prompt is refused in plain words, with the refusal as data', async () => {
  const { send } = await served()
  const { body } = await send({ ...ping(1), method: 'prompts/get', params: { name: 'absent' } })
  expect(body.error).toMatchObject({ code: -32602, data: { code: 'not_found' } })
  expect(body.error.message).toBe(body.error.data.error)
})

test('connecting Codex to a store removes the keys that it refuses beside a command', () => {
  const before = `[mcp_servers.pleach]
url = "http://localhost/mcp"
bearer_token = "old"
oauth_resource = "old"
`
  const launch = { command: 'node', args: ['pleach.js'] }
  const after = codex.edits({ server: launch, hook: 'hook', shellNames: [] })[0]!.apply(before)
  const { pleach } = parse(after).mcp_servers
  expect(pleach).toMatchObject(launch)
  expect(Object.keys(pleach).join()).not.toMatch(/url|bearer_token|oauth/)
})
