import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js'
import { describe, expect, test, vi } from 'vitest'
import { createMcpServer } from '../../src/adapters/frontends/mcp/index.js'
import { MODERN, MODES } from '../support/mcp-client.js'
import { addTask, connect, rootTexts, sandbox, sandboxWith } from '../support/program.js'

const BATCH = 'creative_batch_service'
const batch = (description) => ({ operations: [{ action: 'create', description }] })
const typed = (decision) => () => ({ action: 'accept', content: { decision } })
const accept = typed('yes')
const silence = () => new Promise(() => {})

describe.each(MODES)('with the official client in %s mode', (mode) => {
  async function asked(reply) {
    const box = sandboxWith(mode)
    const owner = await box.library()
    const person = vi.fn<(question) => unknown>((question) => reply(question, owner))
    return { box, owner, person, mcp: await box.mcp([], { person }) }
  }

  test('the person sees the preview, and on yes the call answers as a trusted one does', async () => {
    const { owner, person, mcp } = await asked(accept)
    const viaMeta = { action: 'run', tool_name: BATCH, arguments: batch('Second') }
    const calls = async () => [
      await mcp.call(BATCH, batch('First')),
      await mcp.call('meta_tool', viaMeta),
    ]
    const shape = (answers) => JSON.stringify(answers).replace(/\d+/g, 'N')

    const approved = await calls()
    expect(person.mock.calls[0][0].message).toMatch(/agent asks for approval 1[^]*First/)
    expect(await rootTexts(owner)).toEqual(['First', 'Second'])
    expect((await mcp.call('approval_status', { id: 2 })).decided_by).toBe('owner')

    await owner.call('actor_update', { actor: 'agent', trusted: true })
    expect(shape(approved)).toBe(shape(await calls()))
    expect(person).toHaveBeenCalledTimes(2)
  })

  test('the form has one required field of text, which a client has no value for', async () => {
    const { person, mcp } = await asked(typed(' Yes '))
    expect((await mcp.call(BATCH, batch('New'))).success).toBe(true)
    expect(person.mock.calls[0][0].requestedSchema).toEqual({
      type: 'object',
      properties: { decision: { type: 'string', title: expect.stringContaining('yes or no') } },
      required: ['decision'],
    })
  })

  test('a typed no rejects the call', async () => {
    const { owner, mcp } = await asked(typed('No'))
    expect((await mcp.refusal(BATCH, batch('New'))).code).toBe('forbidden')
    expect(await mcp.call('approval_status', { id: 1 })).toMatchObject({
      status: 'rejected',
      decided_by: 'owner',
    })
    expect(await rootTexts(owner)).toEqual([])
  })

  test.each([
    ['an accept with no content', () => ({ action: 'accept' })],
    ['an empty accept', () => ({ action: 'accept', content: {} })],
    ['an empty field', typed('')],
    ['other words', typed('yes, but not today')],
    ['a ticked box', typed(true)],
    ['an unticked box', typed(false)],
    ['a decline', () => ({ action: 'decline' })],
    ['a decline of a filled form', () => ({ action: 'decline', content: { decision: 'yes' } })],
    ['a cancel', () => ({ action: 'cancel' })],
    // In the new revision such a client never comes back.
    ...(mode === MODERN ? [] : [["the client's fault", () => Promise.reject(new Error('No'))]]),
  ])('after %s the call still waits, and nobody has decided', async (_, reply) => {
    const { owner, mcp } = await asked(reply)
    expect(await mcp.refusal(BATCH, batch('New'))).toMatchObject({
      code: 'approval_required',
      approval_id: 1,
      error: expect.stringContaining('still waits'),
      next: [{ tool: 'approval_status' }],
    })
    const outcome = await mcp.call('approval_status', { id: 1 })
    expect([outcome.status, outcome.decided_by]).toEqual(['pending', undefined])
    expect(await rootTexts(owner)).toEqual([])
  })

  test('a call that was approved elsewhere during the question runs once', async () => {
    const { owner, mcp } = await asked((_, other) =>
      other.call('approval_approve', { id: 1 }).then(accept),
    )
    expect((await mcp.call(BATCH, batch('New'))).success).toBe(true)
    expect(await rootTexts(owner)).toEqual(['New'])
  })

  test('a preview that went stale during the question does not run', async () => {
    const { owner, mcp } = await asked((_, other) =>
      other.call('creative_update_service', { id, description: 'Changed' }).then(accept),
    )
    const id = await addTask(mcp)
    const refusal = await mcp.refusal(BATCH, { operations: [{ action: 'delete', id }] })
    expect(refusal).toMatchObject({ code: 'conflict', details: { status: 'stale' } })
    expect(await rootTexts(owner)).toEqual(['Changed'])
  })

  test("in a worker's turn nobody is asked", async () => {
    const box = sandboxWith(mode)
    const owner = await box.library()
    await owner.call('actor_add', { name: 'agent', kind: 'agent' })
    await owner.call('message_post', { topic_id: await addTask(owner), content: '@agent Go' })
    const { task_id } = await owner.as('agent').call('task_next')

    const person = vi.fn<() => unknown>(accept)
    const mcp = await box.mcp([], { person, env: { PLEACH_TASK: String(task_id) } })
    expect((await mcp.refusal(BATCH, batch('New'))).code).toBe('approval_required')
    expect(person).not.toHaveBeenCalled()
  })

  test('an owner who may not decide is not asked', async () => {
    const { owner, person, mcp } = await asked(accept)
    await owner.call('actor_add', { name: 'editor', kind: 'person' })
    const id = await addTask(owner.as('editor'))
    const operations = [{ action: 'update', id, description: 'Changed' }]
    expect((await mcp.refusal(BATCH, { operations })).code).toBe('approval_required')
    expect(person).not.toHaveBeenCalled()
  })
})

test('a question that nobody answers in time leaves the call parked', async () => {
  const owner = await sandbox().library('memory:')
  await owner.call('actor_add', { name: 'scout', kind: 'agent' })
  const [near, far] = InMemoryTransport.createLinkedPair()
  const approver = { call: owner.call, timeoutMs: 1 }
  await createMcpServer(owner.as('scout'), { approver }).connect(far)
  const mcp = await connect(near, silence)
  expect((await mcp.refusal(BATCH, batch('New'))).code).toBe('approval_required')
})

test('when the client hangs up during a question, the server ends and the call stays parked', async () => {
  const box = sandbox()
  const owner = await box.library()
  const clientInfo = { name: 'test', version: '1' }
  const hello = { protocolVersion: '2025-06-18', capabilities: { elicitation: {} }, clientInfo }
  const input = [
    { id: 0, method: 'initialize', params: hello },
    { id: 1, method: 'tools/call', params: { name: BATCH, arguments: batch('New') } },
  ].map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)

  const { code, stdout } = await box.run('mcp', { input: input.join('') })
  expect([code, stdout]).toEqual([0, expect.stringContaining('approval_required')])
  expect((await owner.call('approval_status', { id: 1 })).status).toBe('pending')
})

test.each([
  ['yes', ['New']],
  ['no', []],
])('a host on SDK 1 asks its approver, who says %s', async (decision, made) => {
  const owner = await sandbox().library('memory:')
  await owner.call('actor_add', { name: 'scout', kind: 'agent' })
  const [near, far] = InMemoryTransport.createLinkedPair()
  await createMcpServer(owner.as('scout'), { approver: owner }).connect(far)
  const { client } = await connect(near, typed(decision))

  await client.callTool({ name: BATCH, arguments: batch('New') })
  expect((await owner.call('approval_status', { id: 1 })).decided_by).toBe('owner')
  expect(await rootTexts(owner)).toEqual(made)
})
