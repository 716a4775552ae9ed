import { expect, test } from 'vitest'
import { createHttpHandler } from '../../src/entry-points/http.js'
import { clientOf, signIn, tokenFor } from '../support/server.js'
import { testWorkspace } from '../support/workspace.js'

async function served(optionsOf = (_workspace) => ({})) {
  const workspace = await testWorkspace()
  await workspace.call('actor_add', { name: 'ana', kind: 'person' })
  const token = await tokenFor(workspace, 'ana')
  const handler = createHttpHandler({ workspace, ...optionsOf(workspace) })
  return { workspace, token, handler, client: clientOf('http://localhost', handler) }
}

test('an operator deactivates over HTTP, and the token, browser and MCP client are shut out', async () => {
  const { workspace, token, client } = await served()
  const { browser } = await signIn(client, token)
  const mcp = await client.mcp(token)
  const deactivate = async (scope) =>
    (await client.api('actor_deactivate', await tokenFor(workspace, 1, scope), { actor: 'ana' }))
      .status

  expect(await deactivate('read')).toBe(403)
  expect((await client.api('whoami', undefined, {}, browser)).status).toBe(200)
  expect(await deactivate('full')).toBe(200)

  expect((await client.api('whoami', token)).status).toBe(401)
  expect((await client.api('whoami', undefined, {}, browser)).status).toBe(401)
  expect((await signIn(client, token)).status).toBe(401)
  await expect(mcp.call('whoami')).rejects.toThrow(/revoked/)
})

test.each([
  ['a token', () => ({})],
  ["a host's own login", (workspace) => ({ authenticate: () => ({ workspace, actor: 'ana' }) })],
])('a live stream that was opened with %s ends', async (_, optionsOf) => {
  const { workspace, token, handler, client } = await served(optionsOf)
  const { body } = await handler(
    new Request('http://localhost/events', {
      method: 'POST',
      headers: { Authorization: `Bearer ${token}` },
      body: JSON.stringify({ calls: [{ command: 'whoami' }] }),
    }),
  )

  let heard = ''
  for await (const text of body.pipeThrough(new TextDecoderStream())) {
    heard += text
    if (text.includes('event: answer')) await workspace.call('actor_deactivate', { actor: 'ana' })
  }
  expect(heard.match(/event: answer/g)).toHaveLength(1)
  expect((await client.api('whoami', token)).status).toBe(401)
})
