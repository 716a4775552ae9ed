import { createMcpHandler } from '@modelcontextprotocol/server'
import { expect, test } from 'vitest'
import { mcpServerFactory } from '../../src/adapters/frontends/mcp/index.js'
import { connect, httpTransport, MODERN, MODES } from '../support/mcp-client.js'
import { rootTexts } from '../support/program.js'
import { clientOf, handlerClient, tokenFor } from '../support/server.js'
import { testWorkspace } from '../support/workspace.js'

const BATCH = 'creative_batch_service'
const batch = (description) => ({ operations: [{ action: 'create', description }] })
const typed = (decision) => ({ approval: { action: 'accept', content: { decision } } })

/** Sends the batch as a client of 2026-07-28 would, with whatever else it is given. */
const senderTo =
  (server, token?, elicitation = {}) =>
  async (more = {}) => {
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': MODERN,
      'io.modelcontextprotocol/clientCapabilities': { elicitation },
    }
    const params = { name: BATCH, arguments: batch('New'), _meta, ...more }
    const { body } = await server.post(
      '/mcp',
      token,
      { jsonrpc: '2.0', id: 1, method: 'tools/call', params },
      { 'MCP-Protocol-Version': MODERN, 'Mcp-Method': 'tools/call', 'Mcp-Name': params.name },
    )
    const text = body.result?.content?.[0].text
    return body.error ?? (text ? JSON.parse(text) : body.result)
  }

async function hosted(timeoutMs?: number) {
  const owner = await testWorkspace()
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  const approver = { call: owner.call, timeoutMs }
  const handler = createMcpHandler(mcpServerFactory(owner.as('bot'), { approver }))
  const server = clientOf('http://localhost', handler.fetch)

  /** Of approvals 1 and 2: a second would mean that the call was parked again. */
  const statuses = () =>
    Promise.all(
      [1, 2].map((id) =>
        owner.call('approval_status', { id }).then(
          ({ status }) => status,
          ({ code }) => code,
        ),
      ),
    )
  return { owner, handler, server, send: senderTo(server), statuses }
}

test.each(MODES)("a host's factory serves the official client in %s mode", async (mode) => {
  const { handler } = await hosted()
  const fetch = (address, init) => handler.fetch(new Request(address, init))
  const transport = httpTransport(new URL('http://localhost/mcp'), { fetch }, mode)
  const { client, call } = await connect(transport, undefined, mode)

  expect((await call('whoami')).actor.name).toBe('bot')
  expect(client.getServerCapabilities().tools.listChanged).toBe(false)
})

test('a retry that is sent again, or twice at once, gives the same answer and runs once', async () => {
  const { owner, send, statuses } = await hosted()
  const { requestState, resultType } = await send()
  expect(resultType).toBe('input_required')

  const retry = (decision) => send({ requestState, inputResponses: typed(decision) })
  const [first, ...others] = [
    ...(await Promise.all([retry('yes'), retry('yes')])),
    await retry('no'),
  ]
  expect(first.success).toBe(true)
  expect(others).toEqual([first, first])
  expect(await rootTexts(owner)).toEqual(['New'])
  expect(await statuses()).toEqual(['approved', 'not_found'])
})

test('a question takes one reply, so a yes after a decline decides nothing', async () => {
  const { send, statuses } = await hosted()
  const { requestState } = await send()
  for (const inputResponses of [{ approval: { action: 'decline' } }, typed('yes')])
    expect((await send({ requestState, inputResponses })).code).toBe('approval_required')
  expect(await statuses()).toEqual(['pending', 'not_found'])
})

test('a retry with no reply is asked again', async () => {
  const { send, statuses } = await hosted()
  const asked = await send()
  expect(await send({ requestState: asked.requestState })).toEqual(asked)
  expect(await statuses()).toEqual(['pending', 'not_found'])
})

test('a yes that comes before the question, or too late, decides nothing', async () => {
  const { send, statuses } = await hosted(0)
  const { requestState } = await send({ inputResponses: typed('yes') })
  const late = await send({ requestState, inputResponses: typed('yes') })
  expect(late.code).toBe('approval_required')
  expect(await statuses()).toEqual(['pending', 'not_found'])
})

test.each([
  ['a state that was made up', () => ({ requestState: '1' })],
  [
    'the state of another server',
    async () => ({ requestState: (await (await hosted()).send()).requestState }),
  ],
  ['other arguments', () => ({ arguments: batch('Other') })],
  ['another tool', () => ({ name: 'creative_create_service', arguments: { description: 'New' } })],
])('a retry with %s is refused, and neither runs nor parks anything', async (_, change) => {
  const { owner, send, statuses } = await hosted()
  const retry = { requestState: (await send()).requestState, inputResponses: typed('yes') }

  expect(await send({ ...retry, ...(await change()) })).toMatchObject({ code: -32602 })
  expect(await rootTexts(owner)).toEqual([])
  expect(await statuses()).toEqual(['pending', 'not_found'])
  expect((await send(retry)).success).toBe(true)
})

test('a client that shows no forms is not asked', async () => {
  const { server } = await hosted()
  expect((await senderTo(server, undefined, { url: {} })()).code).toBe('approval_required')
})

test("pleach's own server takes no reply from an agent's token", async () => {
  const { owner, send, statuses } = await hosted()
  const { requestState } = await send()
  const asAgent = senderTo(handlerClient({ workspace: owner }), await tokenFor(owner, 'bot'))

  expect((await asAgent({ requestState, inputResponses: typed('yes') })).code).toBe(-32602)
  expect((await asAgent({ inputResponses: typed('yes') })).code).toBe('approval_required')
  expect(await statuses()).toEqual(['pending', 'not_found'])
})
