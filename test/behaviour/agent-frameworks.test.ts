import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv'
import { Agent, Runner, setTracingDisabled, tool } from '@openai/agents'
import {
  assistantMessage,
  functionCall,
  modelResponder,
  ScriptedModel,
} from '@openai/agents/testing'
import { dynamicTool, generateText, jsonSchema, stepCountIs } from 'ai'
import { MockLanguageModelV3 } from 'ai/test'
import { beforeEach, expect, test, vi } from 'vitest'
import { testWorkspace } from '../support/workspace.js'

setTracingDisabled(true)

beforeEach(() => {
  const fetch = vi.spyOn(globalThis, 'fetch').mockRejectedValue(new Error('No network'))
  return () => expect(fetch).not.toHaveBeenCalled()
})

/** What the model does. It yields a call, and goes on from the text that the framework shows it. */
function* work() {
  const call = function* (name, args) {
    return JSON.parse(yield [name, args])
  }
  const { id } = yield* call('creative_create_service', { description: 'Sow the beans' })
  expect(yield ['creative_ready', { claim: true }]).toContain('Sow the beans')

  const refusal = yield* call('meta_tool', {
    action: 'run',
    tool_name: 'creative_update',
    arguments: { id, progress: 1 },
  })
  expect(refusal).toMatchObject({ code: 'not_found' })
  const [{ tool: name, arguments: args }] = refusal.next
  const { tools } = yield* call(name, args)
  const found = tools.find((one) => one.name.startsWith('creative_update'))
  yield* call('meta_tool', { action: 'run', tool_name: found.name, arguments: { id, progress: 1 } })

  const operations = [{ action: 'create', description: 'Water them' }]
  expect(yield* call('creative_batch_service', { operations })).toMatchObject({
    code: 'approval_required',
  })
}

/** The arguments as a model in strict mode has to send them. */
function strictly(schema, value) {
  if (value === undefined) return null
  if (schema.items) return value.map((item) => strictly(schema.items, item))
  if (!schema.properties) return typeof value === 'object' ? JSON.stringify(value) : value
  return Object.fromEntries(
    Object.entries(schema.properties).map(([key, one]) => [key, strictly(one, value[key])]),
  )
}

/** Gives the model's next call, which fits the schema that the framework sent it. */
function modelOf(strict) {
  const steps = work()
  return (lastResult, schemaOf) => {
    const { value } = steps.next(lastResult)
    if (!value) return undefined

    const schema = schemaOf(value[0])
    const args = strict ? strictly(schema, value[1]) : value[1]
    expect(new AjvJsonSchemaValidator().getValidator(schema)(args).errorMessage).toBeUndefined()
    return { name: value[0], input: JSON.stringify(args) }
  }
}

async function underVercel(tools, strict) {
  const next = modelOf(strict)
  const model = new MockLanguageModelV3({
    async doGenerate({ prompt, tools: offered }) {
      const call = next(
        prompt.at(-1).content[0].output?.value,
        (name) => offered.find((one) => one.name === name).inputSchema,
      )
      const toolCallId = `call-${prompt.length}`
      return {
        content: [
          call
            ? { type: 'tool-call', toolCallId, toolName: call.name, input: call.input }
            : { type: 'text', text: 'Done.' },
        ],
        finishReason: { unified: call ? 'tool-calls' : 'stop' },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      }
    },
  })
  const entries = tools.map(({ name, description, inputSchema, execute }) => [
    name,
    dynamicTool({
      description,
      inputSchema: jsonSchema(inputSchema),
      execute: (args, { abortSignal }) => execute(args, { signal: abortSignal }),
    }),
  ])
  const { text } = await generateText({
    model,
    tools: Object.fromEntries(entries),
    prompt: 'Work.',
    stopWhen: stepCountIs(10),
  })
  return text
}

async function underOpenAi(tools, strict) {
  const next = modelOf(strict)
  const respond = modelResponder(({ index, request }) => {
    const call = next(
      request.input.at(-1).output?.text,
      (name) => request.tools.find((one) => one.name === name).parameters,
    )
    return [
      call
        ? functionCall(call.name, call.input, { callId: `call-${index}` })
        : assistantMessage('Done.'),
    ]
  })
  const agent = new Agent({
    name: 'Gardener',
    model: new ScriptedModel(Array(10).fill(respond)),
    tools: tools.map(({ name, description, inputSchema, execute }) =>
      tool({
        name,
        description,
        strict,
        parameters: inputSchema,
        execute: (args, _, details) => execute(args, { signal: details?.signal }),
      }),
    ),
  })
  return (await new Runner({ tracingDisabled: true }).run(agent, 'Work.')).finalOutput
}

test.for([
  ['the Vercel AI SDK', false, underVercel],
  ['the Vercel AI SDK', true, underVercel],
  ['OpenAI Agents', false, underOpenAi],
  ['OpenAI Agents', true, underOpenAi],
])(
  'under %s (strict: %s) a model creates, claims, is refused, recovers and completes',
  async ([, strict, runUnder]) => {
    const owner = await testWorkspace()
    await owner.call('actor_add', { name: 'gardener', kind: 'agent' })
    const tools = await owner.as('gardener').tools({ groups: ['all'], strict })
    expect(await runUnder(tools, strict)).toBe('Done.')

    const { creatives } = await owner.call('creative_list', { state: 'done' })
    expect(creatives).toMatchObject([{ title: 'Sow the beans', assignee: 'gardener' }])
    const { approvals } = await owner.call('approval_list')
    expect((await owner.call('approval_approve', { id: approvals[0].id })).status).toBe('approved')
  },
)
