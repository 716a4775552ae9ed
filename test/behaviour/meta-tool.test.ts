import { describe, expect, it } from 'vitest'
import { treeWorkspace } from '../support/creative-calls.js'

async function meta() {
  const w = await treeWorkspace()
  const ask = (action, more = {}, options = {}) => w.call('meta_tool', { action, ...more }, options)
  const names = async (...args: Parameters<typeof ask>) =>
    (await ask(...args)).tools.map(({ name }) => name)
  return { w, ask, names }
}

describe('meta_tool', () => {
  it('lists the same tools in full and in one line each', async () => {
    const { ask, names } = await meta()
    expect(await names('list')).toEqual(await names('list_summary'))
    expect(await names('list')).toEqual(
      expect.arrayContaining([
        'creative_batch_service',
        'topic_move',
        'creative_share',
        'meta_tool',
      ]),
    )
    for (const tool of (await ask('list')).tools) expect(tool.parameters.type).toBe('object')
    for (const tool of (await ask('list_summary')).tools)
      expect(tool).toEqual({ name: tool.name, description: expect.stringMatching(/^.+\.$/) })
  })

  it('searches names and descriptions, whatever the letter case', async () => {
    const { names } = await meta()
    expect(await names('search', { query: 'IMPORT_service' })).toEqual(['creative_import_service'])
    expect(await names('search', { query: 'one transaction' })).toContain('creative_batch_service')
    expect(await names('search', { query: 'zzzz' })).toEqual([])
  })

  it('gets one tool with its parameters, their types and its usage', async () => {
    const { ask } = await meta()
    expect(await ask('get', { tool_name: 'creative_import_service' })).toMatchObject({
      requires_approval: true,
      read_only: false,
      parameters: {
        required: ['markdown', 'parent_id'],
        properties: { markdown: { type: 'string' }, parent_id: { type: 'integer' } },
      },
      usage: expect.stringContaining('"tool_name":"creative_import_service"'),
    })
  })

  it('runs a tool with arguments as an object, as JSON text or left out', async () => {
    const { w, ask } = await meta()
    for (const args of [{ description: 'A' }, '{"description":"B"}'])
      await ask('run', { tool_name: 'creative_create_service', arguments: args })
    expect(await w.shape()).toBe('A B')
    expect(await ask('run', { tool_name: 'creative_retrieval_service' })).toBe(await w.outline())
  })

  it.each([
    ['invalid', 'list_summary', { action: 'help' }],
    ['invalid', 'tool_name', { action: 'get' }],
    ['invalid', 'tool_name', { action: 'run' }],
    ['invalid', 'query', { action: 'search' }],
    ['invalid', 'object', { action: 'run', tool_name: 'whoami', arguments: '[1]' }],
    ['invalid', '"loud"', { action: 'run', tool_name: 'whoami', arguments: { loud: true } }],
    ['not_found', 'topic_list', { action: 'run', tool_name: 'topic_lst' }],
    ['forbidden', 'person', { action: 'get', tool_name: 'actor_add' }],
    [
      'forbidden',
      'person',
      { action: 'run', tool_name: 'actor_add', arguments: { name: 'x', kind: 'agent' } },
    ],
  ])('refuses as %s, naming %s: %j', async (code, word, args) => {
    const { w } = await meta()
    expect((await w.refuses(code, () => w.call('meta_tool', args))).error).toContain(word)
  })

  it('offers nothing that only a person may do', async () => {
    const { names } = await meta()
    expect(
      (await names('list')).filter((name) => /approve|reject|actor_(add|update)/.test(name)),
    ).toEqual([])
  })

  it("keeps the caller's access, and a read-only caller read-only", async () => {
    const { w, ask, names } = await meta()
    const reader = await w.agent('reader', { access: 'read' })
    const create = { tool_name: 'creative_create_service', arguments: { description: 'A' } }
    await w.refuses('forbidden', () => reader.call('meta_tool', { action: 'run', ...create }))
    await w.refuses('forbidden', () => ask('run', create, { readOnly: true }))
    expect(await names('list', {}, { readOnly: true })).not.toContain(create.tool_name)
  })

  it("passes on the front end's budget", async () => {
    const { ask } = await meta()
    const read = { tool_name: 'creative_retrieval_service', arguments: { format: 'json' } }
    expect((await ask('run', read, { maxChars: 900 })).max_chars).toBe(900)
  })
})
