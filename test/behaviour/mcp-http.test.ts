import { describe, expect, test, vi } from 'vitest'
import { MODERN, MODES } from '../support/mcp-client.js'
import { addTask, rootTexts } from '../support/program.js'
import { clientOf, listeningServer, tokenFor } from '../support/server.js'
import { testWorkspace } from '../support/workspace.js'

const BATCH = { operations: [{ action: 'create', description: 'New' }] }

/** A server that tells which of its calls are under way. */
async function served() {
  const running = []
  const owner = await testWorkspace()
  const workspace = {
    as(actor) {
      const view = owner.as(actor)
      async function call(name, args, options) {
        running.push(name)
        try {
          return await view.call(name, args, options)
        } finally {
          running.splice(running.indexOf(name), 1)
        }
      }
      return { commands: view.commands, call }
    },
  }
  for (const name of ['bot', 'other']) await owner.call('actor_add', { name, kind: 'agent' })
  const topic_id = await addTask(owner)
  return {
    owner,
    topic_id,
    server: await listeningServer({ workspace }),
    token: await tokenFor(owner, 'bot'),
    isRunning: (name) => running.includes(name),
    mention: () => owner.call('message_post', { topic_id, content: '@bot Go' }),
  }
}

describe.each([...MODES, 'SDK 1'])('over HTTP, with the official client in %s mode', (mode) => {
  test('tools, prompts and resources are served', async () => {
    const { server, token } = await served()
    const { client, tools, call, refusal } = await server.mcp(token, mode)

    expect(client.getInstructions()).toContain('brief')
    expect((await tools()).map((tool) => tool.name)).toContain('task_next')
    expect((await call('whoami')).actor.name).toBe('bot')
    expect((await refusal('approval_approve', { id: 1 })).code).toBe('forbidden')
    expect((await client.listPrompts()).prompts).toEqual([])
    const [{ uri }] = (await client.listResources()).resources
    expect((await client.readResource({ uri })).contents[0].mimeType).toBe('text/markdown')
  })

  test("whoever holds an agent's token is not asked to approve its call", async () => {
    const { owner, server, token } = await served()
    const person = vi.fn<() => unknown>(() => ({ action: 'accept', content: { decision: 'yes' } }))
    const mcp = await server.mcp(token, mode, person)

    expect((await mcp.refusal('creative_batch_service', BATCH)).code).toBe('approval_required')
    expect(person).not.toHaveBeenCalled()
    expect(await rootTexts(owner)).toEqual(['Launch'])
  })

  test.each(['task_next', 'meta_tool', 'topic_wait'])(
    'a cancelled %s stops waiting, and takes no turn',
    async (name) => {
      const { server, token, topic_id, isRunning, mention } = await served()
      const { client, call } = await server.mcp(token, mode)
      const args = {
        task_next: { wait: 50 },
        meta_tool: { action: 'run', tool_name: 'task_next', arguments: { wait: 50 } },
        topic_wait: { topic_id, wait: 50 },
      }[name]

      const cancel = new AbortController()
      const options = [...(mode === 'SDK 1' ? [undefined] : []), { signal: cancel.signal }]
      const waiting = client.callTool({ name, arguments: args }, ...options)
      await expect.poll(() => isRunning(name)).toBe(true)
      cancel.abort(new Error('Enough'))
      await expect(waiting).rejects.toThrow('Enough')
      // Sooner than its wait would be over.
      await expect.poll(() => isRunning(name), { timeout: 40_000 }).toBe(false)

      await mention()
      expect(await call('task_next')).toMatchObject({ topic_id, attempt: 1 })
    },
  )
})

describe.each([MODERN, '2025-11-25'])('a request of %s', (version) => {
  const _meta = version === MODERN && {
    'io.modelcontextprotocol/protocolVersion': version,
    'io.modelcontextprotocol/clientCapabilities': {},
  }
  const send = (server, token, { id, method, params }) =>
    server.post(
      '/mcp',
      token,
      { jsonrpc: '2.0', id, method, params: { ...params, ...(_meta && { _meta }) } },
      {
        Accept: 'application/json, text/event-stream',
        'MCP-Protocol-Version': version,
        'Mcp-Method': method,
        ...(params.name && { 'Mcp-Name': params.name }),
      },
    )
  const next = {
    id: 5,
    method: 'tools/call',
    params: { name: 'task_next', arguments: { wait: 50 } },
  }
  const cancel = (requestId) => ({ method: 'notifications/cancelled', params: { requestId } })
  const answerOf = async (reply) => JSON.parse((await reply).body.result.content[0].text)

  test('is cancelled by a notification of its sender', async () => {
    const { server, token, isRunning, mention } = await served()
    const waiting = send(server, token, next)
    await expect.poll(() => isRunning('task_next')).toBe(true)

    expect((await send(server, token, cancel(5))).status).toBe(202)
    await mention()
    expect((await answerOf(waiting)).task_id).toBeNull()
  })

  test('is not cancelled with another token, or by another id', async () => {
    const { owner, server, token, topic_id, isRunning, mention } = await served()
    const waiting = send(server, token, next)
    await expect.poll(() => isRunning('task_next')).toBe(true)

    for (const actor of ['owner', 'other', 'bot'])
      await send(server, await tokenFor(owner, actor), cancel(5))
    for (const id of [6, '5']) await send(server, token, cancel(id))
    await mention()
    expect(await answerOf(waiting)).toMatchObject({ topic_id })
  })

  test('is cancelled when its connection closes', async () => {
    const { owner, server, token, topic_id, isRunning, mention } = await served()
    const closing = new AbortController()
    const leaving = clientOf(server.url, (request) => fetch(request, { signal: closing.signal }))
    const waiting = send(leaving, token, next)
    await expect.poll(() => isRunning('task_next')).toBe(true)

    closing.abort(new Error('Gone'))
    await expect(waiting).rejects.toThrow('Gone')
    await expect.poll(() => isRunning('task_next'), { timeout: 40_000 }).toBe(false)
    await mention()
    expect(await owner.as('bot').call('task_next')).toMatchObject({ topic_id, attempt: 1 })
  })

  test.each(['{"jsonrpc":', '', 'nonsense'])('with the body %j gets -32700', async (text) => {
    const { server, token } = await served()
    expect(
      await server.postText('/mcp', token, text, { 'MCP-Protocol-Version': version }),
    ).toMatchObject({ status: 400, body: { jsonrpc: '2.0', id: null, error: { code: -32700 } } })
  })
})
