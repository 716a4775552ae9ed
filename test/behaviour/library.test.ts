import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js'
import { Container } from 'inversify'
import { describe, expect, test, vi } from 'vitest'
import * as z from 'zod'
import { markdownIt } from '../../src/adapters/services/markdown/index.js'
import { createMcpServer } from '../../src/adapters/frontends/mcp/index.js'
import { MemoryStore } from '../../src/adapters/stores/memory/index.js'
import {
  defineCommand,
  openWorkspace,
  PleachError,
  pleachModule,
  TOKENS,
} from '../../src/composition/index.js'
import { addTask, connect, messageTexts, rootTexts } from '../support/program.js'
import { dump, fakeClock, refusalOf, testWorkspace } from '../support/workspace.js'

const fileBug = defineCommand({
  name: 'bug_file',
  description: 'File a bug, with its report as the first message.',
  input: { title: z.string(), report: z.string() },
  kind: 'write',
  async run({ title, report }, scope) {
    const id = Number(await addTask(scope, title))
    await scope.call('topic_message_create', { topic_id: id, content: report })
    if (title === 'Known') throw new PleachError('conflict', 'That bug is known.')
    return { id, by: scope.actor.name }
  },
})

const BUG = { title: 'Crash', report: 'On start' }

async function overMcp(commands, options = {}) {
  const workspace = await testWorkspace({ commands })
  await workspace.call('actor_add', { name: 'bot', kind: 'agent' })
  const [near, far] = InMemoryTransport.createLinkedPair()
  await createMcpServer(workspace.as('bot'), options).connect(far)
  return connect(near)
}

describe("a host's command", () => {
  test('is called by its name', async () => {
    const workspace = await openWorkspace({ store: 'memory:', commands: [fileBug] })
    const bug = await workspace.call('bug_file', BUG)

    expect(bug.by).toBe('owner')
    expect(await messageTexts(workspace, bug.id)).toEqual(['On start'])
    await workspace.close()
  })

  test('makes its calls in one transaction', async () => {
    const workspace = await testWorkspace({ commands: [fileBug] })
    const before = await dump(workspace.store)
    const refusal = await refusalOf(workspace.call('bug_file', { ...BUG, title: 'Known' }))
    expect(refusal.code).toBe('conflict')
    expect(await dump(workspace.store)).toEqual(before)
  })

  test("makes its calls with the caller's access", async () => {
    const workspace = await testWorkspace({ commands: [fileBug] })
    await workspace.call('actor_add', { name: 'guest', kind: 'agent', access: 'read' })
    expect((await refusalOf(workspace.as('guest').call('bug_file', BUG))).code).toBe('forbidden')
  })

  test('is a tool over MCP, under the same checks', async () => {
    const mcp = await overMcp([fileBug])
    const tool = (await mcp.tools()).find(({ name }) => name === 'bug_file')
    expect(tool.inputSchema.required).toEqual(['title', 'report'])
    expect((await mcp.call('bug_file', BUG)).by).toBe('bot')
    expect((await mcp.refusal('bug_file', { ...BUG, urgent: true })).code).toBe('invalid')
  })

  test('shows its fault to the host, and not to the client', async () => {
    const fault = new Error('SELECT secret')
    const onFault = vi.fn<(cause: unknown) => void>()
    const mcp = await overMcp([{ ...fileBug, run: () => Promise.reject(fault) }], { onFault })

    const refusal = await mcp.refusal('bug_file', BUG)
    expect(refusal.code).toBe('internal')
    expect(JSON.stringify(refusal)).not.toContain('secret')
    expect(onFault).toHaveBeenCalledExactlyOnceWith(fault)
  })

  test('cannot take a name that is in use', async () => {
    const commands = [{ ...fileBug, name: 'topic_list' }]
    expect((await refusalOf(testWorkspace({ commands }))).error).toContain('named topic_list')
  })
})

describe("a host's ports", () => {
  test('its clock dates what is written', async () => {
    const workspace = await testWorkspace({ clock: fakeClock(Date.parse('2031-05-06T00:00:00Z')) })
    await addTask(workspace)
    const { creatives } = await workspace.call('creative_retrieval_service', { format: 'json' })
    expect(creatives[0].created_at).toMatch(/^2031-05-06/)
  })

  test('its Markdown reads what is imported', async () => {
    const parse = (text, limits) => markdownIt.parse(text.replace('TODO', '- [ ]'), limits)
    const workspace = await testWorkspace({ markdown: { ...markdownIt, parse } })
    await workspace.call('creative_import_service', { parent_id: 0, markdown: 'TODO Ship' })
    expect(await rootTexts(workspace)).toEqual(['Ship'])
  })
})

test("in a host's container, one workspace takes the host's bindings and closes with it", async () => {
  const store = new MemoryStore()
  const close = vi.spyOn(store, 'close')
  const container = new Container()
  container.load(pleachModule)
  container.rebind(TOKENS.Store).toConstantValue(store)
  container.bind(TOKENS.Command).toConstantValue(fileBug)

  const workspace = await container.getAsync(TOKENS.Workspace)
  expect(await container.getAsync(TOKENS.Workspace)).toBe(workspace)
  await workspace.call('bug_file', BUG)
  expect(JSON.stringify(await dump(store))).toContain('On start')

  await container.unbindAllAsync()
  expect(close).toHaveBeenCalledOnce()
})
