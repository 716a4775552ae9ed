import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js'
import { expect, onTestFinished, test } from 'vitest'
import * as z from 'zod'
import { createMcpServer } from '../../src/adapters/frontends/mcp/index.js'
import { defineCommand } from '../../src/composition/index.js'
import { parametersOf } from '../../src/domain/core/index.js'
import { COMMANDS } from '../../src/domain/workspace/index.js'
import { heardWarnings } from '../support/warnings.js'
import { refusalOf, testWorkspace } from '../support/workspace.js'

const weigh = defineCommand({
  name: 'weigh',
  description: 'Weigh a crate.',
  group: 'yard',
  input: {
    unit: z.enum(['kg', 'lb']).default('kg'),
    crate: z.object({ label: z.string(), note: z.string().optional() }).optional(),
    extras: z.record(z.string(), z.number()).optional(),
  },
  kind: 'read',
  async run(input, { actor }) {
    if (input.crate?.label === 'broken') throw new Error('The scale broke.')
    return { by: actor.name, ...input }
  },
})

async function team(options = {}) {
  const workspace = await testWorkspace({ commands: [weigh], ...options })
  const owner = workspace.as(1)
  await owner.call('actor_add', { name: 'bot', kind: 'agent' })
  return { workspace, owner, bot: workspace.as('bot') }
}

const byName = (tools) => Object.fromEntries(tools.map((tool) => [tool.name, tool]))
const json = async (reply) => JSON.parse(await reply)

async function mcpClient(workspace, options) {
  const [near, far] = InMemoryTransport.createLinkedPair()
  const client = new Client({ name: 'test', version: '1' })
  await createMcpServer(workspace, { ...options, stateless: true }).connect(far)
  await client.connect(near)
  onTestFinished(() => client.close())
  return client
}

test.for([{}, { groups: ['topics', 'yard'] }, { groups: ['all'] }, { readOnly: true }])(
  'the tools for %j are those of an MCP client',
  async ({ groups, readOnly }) => {
    const { bot } = await team()
    const { tools } = await (await mcpClient(bot, { tools: groups, readOnly })).listTools()
    expect(JSON.parse(JSON.stringify(await bot.tools({ groups, readOnly })))).toEqual(tools)
    expect(byName(tools)).toHaveProperty('weigh')
  },
)

test('answers and refusals read as they do over MCP, within the same budget', async () => {
  const { owner, bot } = await team()
  const { id } = await owner.call('creative_create_service', {
    description: 'Sow\n\n' + 'seed '.repeat(2000),
  })
  const client = await mcpClient(bot, { maxChars: 2000 })
  const tools = byName(await bot.tools({ maxChars: 2000 }))

  for (const [name, args] of [
    ['creative_retrieval_service', { id }],
    ['creative_retrieval_service', { id: 999 }],
    ['weigh', { unti: 'kg' }],
    ['weigh', {}],
  ]) {
    const text = await tools[name].execute(args)
    expect(text).toBe((await client.callTool({ name, arguments: args })).content[0].text)
    expect(text.length).toBeLessThanOrEqual(2000)
  }
})

test('the Skill tool names the skills that there are', async () => {
  const skill = { name: 'prune-roses', description: 'How to prune roses.', path: '', warnings: [] }
  const above = { discover: async () => ({ skills: [skill], skipped: [] }) }
  const { bot } = await team({ skills: { above } })
  expect(byName(await bot.tools()).Skill.description).toContain('prune-roses')
})

test('a call is a tool’s, also for a person, and is made as the actor of the view', async () => {
  const { owner, bot } = await team()
  expect(await json(byName(await bot.tools()).weigh.execute())).toMatchObject({ by: 'bot' })

  const tools = byName(await owner.tools({ groups: ['all'] }))
  expect(tools).not.toHaveProperty('approval_approve')
  const approve = { action: 'run', tool_name: 'approval_approve', arguments: { id: 1 } }
  expect(await json(tools.meta_tool.execute(approve))).toMatchObject({ code: 'forbidden' })
})

test('read-only tools cannot write through meta_tool, and a guest finds nothing', async () => {
  const { owner, bot } = await team()
  const create = {
    action: 'run',
    tool_name: 'creative_create_service',
    arguments: { description: 'Sow' },
  }
  const { meta_tool } = byName(await bot.tools({ readOnly: true }))
  expect(await json(meta_tool.execute(create))).toMatchObject({ code: 'forbidden' })

  const { id } = await owner.call('creative_create_service', { description: 'Private' })
  await owner.call('actor_add', { name: 'guest', kind: 'agent', access: 'no_access' })
  const { creative_retrieval_service } = byName(await owner.as('guest').tools())
  expect(await json(creative_retrieval_service.execute({ id }))).toMatchObject({
    code: 'not_found',
  })
})

test('the host hears of a missing actor, an unknown one and an unknown group', async () => {
  const { workspace, bot } = await team({ requireActor: true })
  expect((await refusalOf(workspace.tools())).message).toMatch(/requires an actor/)
  expect((await refusalOf(workspace.as('nobody').tools())).code).toBe('unauthenticated')
  expect((await refusalOf(bot.tools({ groups: ['tre'] }))).message).toMatch(/no tool group/)
  expect((await refusalOf(bot.tools({ groups: 'tree' }))).message).toMatch(/as a list/)
})

test('the cause of a fault goes to onFault and not to the model', async () => {
  const faults = []
  const { bot } = await team({ onFault: (fault) => faults.push(fault.message) })
  const text = await byName(await bot.tools()).weigh.execute({ crate: { label: 'broken' } })

  expect(JSON.parse(text).code).toBe('internal')
  expect(text).not.toContain('scale')
  expect(faults).toEqual(['The scale broke.'])
})

test('a signal ends a wait, and a closed workspace is a refusal', async () => {
  const stop = new AbortController()
  const signals = []
  const around = (call, next) => (signals.push(call.signal), next())
  const { workspace, bot } = await team({ around })
  const { task_next } = byName(await bot.tools())

  const waiting = task_next.execute({ wait: 50 }, { signal: stop.signal })
  await expect.poll(() => signals).toContain(stop.signal)
  stop.abort()
  expect(await waiting).toEqual(expect.any(String))

  await workspace.close()
  expect(await json(task_next.execute({}))).toMatchObject({ code: 'unavailable' })
})

test('a framework that changes a schema changes no command', async () => {
  const { bot } = await team()
  const { inputSchema, execute } = byName(await bot.tools()).weigh
  delete inputSchema.properties.crate.properties.label
  expect(await json(execute({ crate: { label: 'a' } }))).toMatchObject({ crate: { label: 'a' } })
})

test('strict schemas close every object, require every key and have no defaults', async () => {
  const { bot } = await team()
  const check = (schema, path) => {
    expect(schema, path).not.toHaveProperty('default')
    if (schema.items) check(schema.items, `${path}[]`)
    if (![schema.type].flat().includes('object')) return

    expect(schema, path).toMatchObject({
      additionalProperties: false,
      required: Object.keys(schema.properties),
    })
    for (const [key, property] of Object.entries(schema.properties))
      check(property, `${path}.${key}`)
  }
  const tools = await bot.tools({ groups: ['all'], strict: true })
  for (const { name, inputSchema } of tools) check(inputSchema, name)

  const { inputSchema, execute } = byName(tools).weigh
  expect(inputSchema.properties).toMatchObject({
    unit: { type: ['string', 'null'], enum: ['kg', 'lb', null], description: '(null for "kg")' },
    extras: { type: ['string', 'null'] },
  })
  const args = { unit: null, crate: { label: 'a', note: null }, extras: '{"lid":1}' }
  expect(await json(execute(args))).toEqual({
    by: 'bot',
    unit: 'kg',
    crate: { label: 'a' },
    extras: { lid: 1 },
  })
})

test.for(['input', 'output'])(
  'z.toJSONSchema gives the %s of every command, with its types',
  (io) => {
    for (const command of COMMANDS) {
      const { properties } = z.toJSONSchema(command.input, { io })
      for (const [key, { type }] of Object.entries(parametersOf(command).properties)) {
        const property = properties[key]
        expect([(property.anyOf?.[0] ?? property).type].flat(), `${command.name} ${key}`).toContain(
          type,
        )
      }
    }
  },
)

test('a misspelt option is named', async () => {
  const warnings = heardWarnings()
  await (await team()).bot.tools({ readonly: true })
  expect(warnings[0]).toMatch(/workspace.tools .*did you mean readOnly/)
})
