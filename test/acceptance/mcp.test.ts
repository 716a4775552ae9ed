import { chmodSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }
import { COMMANDS } from '../../src/domain/workspace/catalog.js'
import { MODERN, MODES } from '../support/mcp-client.js'
import { addTask, rootTexts, sandbox, sandboxWith } from '../support/program.js'

const CREATE = 'creative_create_service'
const RETRIEVE = 'creative_retrieval_service'
const namesOf = (tools) => tools.map((tool) => tool.name)
const viaMeta = (tool_name, args = {}) => ({ action: 'run', tool_name, arguments: args })

function expectFlat(schema) {
  expect(schema.type).toBeTypeOf('string')
  for (const key of ['anyOf', 'oneOf', 'allOf', 'const', '$ref', '$schema']) {
    expect(Object.keys(schema)).not.toContain(key)
  }
  if (schema.type === 'array') expectFlat(schema.items)
  Object.values(schema.properties ?? {}).forEach(expectFlat)
}

describe.each(MODES)('with the official client in %s mode', (mode) => {
  test('every tool has a schema and a description that strict clients take', async () => {
    const tools = await (await sandboxWith(mode).mcp(['--tools', 'all'])).tools()
    expect(namesOf(tools)).toContain('whoami')
    for (const tool of tools) {
      expectFlat(tool.inputSchema)
      expect(tool.description.length).toBeLessThan(2000)
    }
  })

  test('the server introduces itself briefly, and says which tools read or destroy', async () => {
    const mcp = await sandboxWith(mode).mcp()
    expect(mcp.client.getServerVersion()).toEqual({ name: 'pleach', version: manifest.version })
    expect(mcp.client.getInstructions().length).toBeLessThan(2000)
    expect(mcp.client.getInstructions().split('\n').length).toBeLessThanOrEqual(10)

    const tools = await mcp.tools()
    expect(JSON.stringify(tools).length).toBeLessThanOrEqual(24_000)
    expect(Object.fromEntries(tools.map((tool) => [tool.name, tool.annotations]))).toMatchObject({
      topic_messages: { readOnlyHint: true, destructiveHint: false },
      topic_create: { readOnlyHint: false, destructiveHint: false },
      creative_batch_service: { readOnlyHint: false, destructiveHint: true },
      meta_tool: { readOnlyHint: false, destructiveHint: true },
    })
  })

  test('values are read kindly, and a wrong call is a refusal that a model can correct', async () => {
    const mcp = await sandboxWith(mode).mcp()
    const id = await addTask(mcp, 'Launch', { parent_id: null })
    expect(await mcp.text(RETRIEVE, { id: String(id) })).toContain(`- [${id}] Launch (0%)`)

    expect(await mcp.refusal(CREATE, { description: 'New', parentId: id })).toMatchObject({
      code: 'invalid',
      exit_code: 2,
      error: expect.stringMatching(/parentId.*parent_id/),
    })
    const { code, next } = await mcp.refusal('topic_mesages')
    expect(code).toBe('not_found')
    expect(namesOf((await mcp.call(next[0].tool, next[0].arguments)).tools)).toContain(
      'topic_messages',
    )
  })

  test('what only a person may do is no tool, by any way', async () => {
    const mcp = await sandboxWith(mode).mcp(['--tools', 'all'])
    const forPeople = namesOf(COMMANDS.filter((command) => command.reach === 'person'))
    expect(forPeople).toEqual(
      expect.arrayContaining(['approval_approve', 'actor_add', 'actor_update']),
    )

    const found = await mcp.call('meta_tool', { action: 'list' })
    const offered = namesOf([...(await mcp.tools()), ...found.tools])
    for (const name of forPeople) {
      const refusal = { code: 'forbidden', error: expect.stringContaining('a person') }
      expect(offered).not.toContain(name)
      expect(await mcp.refusal(name)).toMatchObject(refusal)
      expect(await mcp.refusal('meta_tool', viaMeta(name))).toMatchObject(refusal)
    }
  })

  test('--tools narrows the list, and --max-chars is the budget of a call that gives none', async () => {
    const mcp = await sandboxWith(mode).mcp(['--tools', 'meta', '--max-chars', '900'])
    expect(namesOf(await mcp.tools())).toEqual(['meta_tool'])

    const args = { topic_ids: await addTask(mcp), format: 'json' }
    expect((await mcp.call('meta_tool', viaMeta('topic_messages', args))).max_chars).toBe(900)
    expect((await mcp.call('topic_messages', { ...args, max_chars: 2000 })).max_chars).toBe(2000)
  })

  test('--read-only leaves out and refuses writes, and creates no store', async () => {
    const box = sandboxWith(mode)
    const mcp = await box.mcp(['--read-only', '--store', 'team.db'])
    const args = { description: 'New' }

    expect(namesOf(await mcp.tools())).not.toContain(CREATE)
    expect((await mcp.refusal(CREATE, args)).code).toBe('forbidden')
    expect((await mcp.refusal('meta_tool', viaMeta(CREATE, args))).code).toBe('forbidden')
    expect(readdirSync(box.folder)).toEqual([])
  })

  test('it acts as a new agent with write access, and never as a person', async () => {
    const { mcp } = sandboxWith(mode)
    const { actor } = await (await mcp(['--as', 'scout'])).call('whoami')
    expect(actor).toMatchObject({ name: 'scout', kind: 'agent', access: 'write' })

    expect(await (await mcp(['--as', 'owner'])).refusal(RETRIEVE)).toMatchObject({
      code: 'forbidden',
      error: expect.stringContaining('owner is a person'),
    })
  })

  test('on a broken store it lists its tools and refuses each call, until that is repaired', async () => {
    const box = sandboxWith(mode)
    const path = join(box.folder, 'team.db')
    writeFileSync(path, 'No database')
    const mcp = await box.mcp(['--store', path])

    expect(namesOf(await mcp.tools())).toContain(RETRIEVE)
    expect((await mcp.refusal(RETRIEVE)).code).toBe('unavailable')
    rmSync(path)
    expect((await mcp.call(CREATE, { description: 'New' })).success).toBe(true)
  })

  test('in a read-only folder it reads, and refuses writes', async () => {
    const box = sandboxWith(mode)
    // Root may write anywhere, so a file stands where the store's folder would go.
    if (process.getuid?.() === 0) writeFileSync(join(box.folder, '.pleach'), '')
    chmodSync(box.folder, 0o555)
    const mcp = await box.mcp()

    expect((await mcp.call(RETRIEVE, { format: 'json' })).creatives).toEqual([])
    expect((await mcp.refusal(CREATE, { description: 'New' })).code).toBe('unavailable')
  })

  test('the instructions teach the loop, with tools that exist', async () => {
    const mcp = await sandboxWith(mode).mcp(['--tools', 'all'])
    const instructions = mcp.client.getInstructions()
    const named = instructions.match(/\b(creative|topic|approval|meta)_(?!ids?\b|required)\w+/g)
    expect(namesOf(await mcp.tools())).toEqual(expect.arrayContaining(named))
    expect(instructions).toMatch(/brief[^]*claim[^]*progress[^]*hold[^]*search[^]*topic_mark_read/)
  })

  test('--tools lists the groups that it names, and refuses an unknown one', async () => {
    const box = sandboxWith(mode)
    const names = namesOf(await (await box.mcp(['--tools', 'tree'])).tools())
    expect(names).toEqual(expect.arrayContaining(['brief', 'creative_ready', 'meta_tool']))
    expect(names).not.toContain('topic_messages')
    expect((await box.run('mcp --tools trees')).code).toBe(2)
  })

  test('with --read-only, creative_ready lists but does not claim', async () => {
    const box = sandboxWith(mode)
    const id = await addTask(await box.library())
    const mcp = await box.mcp(['--read-only'])

    expect(mcp.client.getInstructions()).toContain('read-only')
    expect(namesOf(await mcp.tools())).toContain('creative_ready')
    expect((await mcp.refusal('creative_ready', { claim: true })).code).toBe('forbidden')
    expect((await mcp.call('creative_ready')).creatives).toMatchObject([{ id }])
  })

  test('an attached image is a resource, for those who may read its message', async () => {
    const box = sandboxWith(mode)
    const owner = await box.library()
    await owner.call('actor_add', { name: 'outsider', kind: 'agent', access: 'no_access' })
    const blob = btoa('<svg xmlns="http://www.w3.org/2000/svg"/>')
    const topic_id = await addTask(owner)
    const images = [{ filename: 'logo.svg', data: blob }]
    await owner.call('message_post', { topic_id, content: 'See', images })

    const { client, text } = await box.mcp(['--read-only'])
    const [uri] = /pleach:\/\/assets\/[\w-]+/.exec(
      await text('topic_messages', { topic_ids: topic_id }),
    )
    expect((await client.readResource({ uri })).contents).toEqual([
      { uri, mimeType: 'image/svg+xml', blob },
    ])
    expect((await client.listResources()).resources).toMatchObject([{ name: 'authoring-pack' }])
    expect((await client.listResourceTemplates()).resourceTemplates).toMatchObject([
      { uriTemplate: 'pleach://assets/{token}' },
    ])

    const outsider = (await box.mcp(['--as', 'outsider'])).client
    const notFound = { code: mode === MODERN ? -32602 : -32002, data: { code: 'not_found' } }
    await expect(outsider.readResource({ uri })).rejects.toMatchObject(notFound)
    for (const wrong of [`${uri}x`, uri.replace('pleach', 'other')]) {
      await expect(client.readResource({ uri: wrong })).rejects.toMatchObject(notFound)
    }
  })
})

/** Sends the calls at once, closes standard input, and gives the answers by their order. */
async function sendAndHangUp(box, calls) {
  const clientInfo = { name: 'test', version: '1' }
  const input = [
    {
      id: 0,
      method: 'initialize',
      params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo },
    },
    { method: 'notifications/initialized' },
    ...calls.map(([name, args], at) => ({
      id: at + 1,
      method: 'tools/call',
      params: { name, arguments: args },
    })),
  ].map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)

  const { code, stdout } = await box.run('mcp', { input: `not JSON\n${input.join('')}` })
  const replies = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
  expect(code).toBe(0)
  expect(replies.shift()).toMatchObject({ id: null, error: { code: -32700 } })
  expect(replies.map((reply) => reply.jsonrpc)).toEqual(Array(calls.length + 1).fill('2.0'))
  return replies
    .sort((a, b) => a.id - b.id)
    .slice(1)
    .map(({ result }) => JSON.parse(result.content[0].text))
}

test('when standard input closes it answers what it was asked, in protocol only, and ends', async () => {
  const box = sandbox()
  for (const pair of [
    ['A', 'B'],
    ['C', 'D'],
  ]) {
    const answers = await sendAndHangUp(
      box,
      pair.map((description) => [CREATE, { description }]),
    )
    expect(answers).toMatchObject(pair.map((title) => ({ success: true, title })))
  }
  expect((await rootTexts(await box.library())).sort()).toEqual(['A', 'B', 'C', 'D'])
})

test('a call of several steps is finished when standard input closes', async () => {
  const box = sandbox()
  await box.library()
  const operations = [{ action: 'create', description: 'New' }]
  const [parked] = await sendAndHangUp(box, [
    ['meta_tool', viaMeta('creative_batch_service', { operations })],
  ])
  expect(parked.code).toBe('approval_required')

  const [status] = await sendAndHangUp(box, [
    ['approval_status', { id: parked.approval_id, wait: 50 }],
  ])
  expect(status.status).toBe('pending')
})

test('a line that is no message gets its error, and the next is still read', async () => {
  const lines = [
    '{"id":',
    '',
    '[]',
    '{"id":7,"method":"ping"}',
    '{"jsonrpc":"2.0","id":8,"method":"ping"}\r',
  ]
  const { stdout } = await sandbox().run('mcp', { input: `${lines.join('\n')}\n` })
  expect(
    stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { id: null, error: { code: -32700 } },
    { id: null, error: { code: -32600 } },
    { id: 7, error: { code: -32600 } },
    { id: 8, result: {} },
  ])
})

test('a client that can speak either gets 2026-07-28, but an earlier revision with --channel', async () => {
  const box = sandboxWith('auto')
  const versionWith = async (flags) => (await box.mcp(flags)).client.getNegotiatedProtocolVersion()
  expect(await versionWith([])).toBe(MODERN)
  expect(await versionWith(['--channel'])).toBe('2025-11-25')
})

test('a line of 20 MB is read, and one past 64 MB ends the server with its reason', async () => {
  const params = { name: CREATE, arguments: { description: 'x'.repeat(20_000_000) } }
  const call = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })
  const { stdout, stderr } = await sandbox().run('mcp', {
    input: `${call}\n${'x'.repeat(68_000_000)}`,
  })
  expect(JSON.parse(JSON.parse(stdout).result.content[0].text).code).toBe('too_large')
  expect(stderr).toContain('A message is longer than')
})
