import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { SUBCOMMANDS } from '../../src/adapters/frontends/cli/subcommands/index.js'
import { skillFiles } from '../../src/adapters/frontends/clients/skill.js'
import { instructionsFor } from '../../src/adapters/frontends/mcp/instructions.js'
import { parametersOf } from '../../src/domain/core/index.js'
import { COMMANDS, listTools } from '../../src/domain/workspace/index.js'
import { PAGES } from '../support/manual.js'
import { callsInSource } from '../support/source-calls.js'
import { callFault, DAILY_TOOLS } from '../support/suggested-calls.js'

const NAMES = COMMANDS.map(({ name }) => name).join('|')
const EXAMPLE = new RegExp(`(?<![\\w.-])(${NAMES}) '?(\\{(?:[^{}\\n]|\\{[^{}\\n]*\\})*\\})`, 'g')
const ENTRY = /"?([\w-]+)"?\??(?:\s*:\s*("[^"]*"|'[^']*'|\[[^\]]*\]|\{.*\}|[^,]+))?/g
const SAMPLES = { string: 'text', integer: 1, number: 1, boolean: true, array: [], object: {} }

/** Such as `search {"query": "words"}`, `creative_revert { id, version }` and `… {"id": ID}`. */
function examplesIn(text: string) {
  return [...text.matchAll(EXAMPLE)].map(([, tool, braces]) => ({
    tool,
    arguments: argumentsOf(tool, braces),
  }))
}

function argumentsOf(tool: string, braces: string) {
  const command = COMMANDS.find(({ name }) => name === tool)
  const properties = command ? parametersOf(command).properties : {}
  const args = {}
  for (const [, key, written] of braces.slice(1, -1).matchAll(ENTRY)) {
    const property = properties[key]
    if (written === undefined) args[key] = property?.enum?.[0] ?? SAMPLES[property?.type] ?? null
    else if (tool === 'meta_tool' && key === 'arguments')
      args[key] = argumentsOf(args.tool_name, written)
    // A word in capitals stands for a number.
    else args[key] = JSON.parse(written.replaceAll("'", '"').replace(/\b[A-Z]+\b/g, '1'))
  }
  return args
}

const faultsOf = (calls, listed?) => calls.flatMap((call) => callFault(call, listed) ?? [])

test('the check refuses what Gemini CLI refuses', () => {
  const examples = examplesIn(`
    topic_messages {"topic_ids": ID}
    creative_update_service {"id": ID, "blocked_by": [OTHER]}
    meta_tool {action: "run", tool_name: "topic_mark_read", arguments: {topic}}`)

  expect(faultsOf(examples)).toEqual([
    expect.stringContaining('topic_ids must be string'),
    expect.stringContaining('blocked_by must be string'),
    expect.stringContaining("must have required property 'topic_id'"),
  ])
})

test('every call that the source can suggest fits its tool, whatever its arguments may be', () => {
  const calls = callsInSource()

  expect(calls.length).toBeGreaterThan(100)
  expect(calls.flatMap((call) => faultsOf([call]).map((one) => `${call.file}: ${one}`))).toEqual([])
})

test('every "More:" line is made by the function that this check follows', () => {
  const writers = readdirSync('src/domain', { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .filter((name) => /(`|'|\\n)More: [\w$]/.test(readFileSync(`src/domain/${name}`, 'utf8')))

  expect(writers).toEqual(['core/commands/command.ts'])
})

test.for([
  ['the skill', skillFiles('')[0].apply(''), DAILY_TOOLS],
  ['the short instructions', instructionsFor({ tools: ['daily'], channel: true }), DAILY_TOOLS],
  ['the read-only instructions', instructionsFor({ readOnly: true }), DAILY_TOOLS],
  ['the instructions', instructionsFor({})],
  ['the help', SUBCOMMANDS.flatMap(({ examples = [] }) => examples).join('\n')],
  ['the manual', PAGES.map((page) => readFileSync(page, 'utf8')).join('\n')],
])('every example in %s fits the schema of its tool', ([, text, listed]) => {
  const examples = examplesIn(text)

  expect(examples).not.toEqual([])
  expect(faultsOf(examples, listed)).toEqual([])
})

test('an argument that takes ids as text shows them in quotes', () => {
  const lists = [...listTools(COMMANDS, { tools: ['all'] }), ...DAILY_TOOLS].flatMap((tool) =>
    Object.entries(tool.inputSchema.properties)
      .filter(([key, { type }]) => type === 'string' && /(ids|blocked_by|blockers)$/.test(key))
      .map(([key, { description }]) => `${tool.name}.${key}: ${description}`),
  )

  expect(lists.length).toBeGreaterThan(10)
  expect(lists.filter((line) => !/"\d+(,\d+)*"/.test(line))).toEqual([])
})

test('every example in a description fits the schema of its tool', () => {
  const descriptions = [...listTools(COMMANDS, { tools: ['all'] }), ...DAILY_TOOLS].flatMap(
    ({ description, inputSchema }) => [
      description,
      ...Object.values(inputSchema.properties).map((one) => one.description),
    ],
  )

  expect(faultsOf(examplesIn(descriptions.join('\n')))).toEqual([])
})
