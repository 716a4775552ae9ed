import * as z from 'zod'
import { PleachError } from '../../../ports/index.js'
import { foldText, splitWords } from '../text/fold.js'
import { isRecord } from '../text/json.js'
import {
  canRead,
  type Command,
  defineCommand,
  isReadOnly,
  needsApproval,
  summaryOf,
} from './command.js'
import { type Parameters, parametersOf } from './parameters.js'
import { isTool, notATool, requireCommand } from './registry.js'
import * as field from './fields.js'

export interface ToolSummary {
  readonly name: string
  readonly description: string
}

export interface ToolDetails extends ToolSummary {
  readonly parameters: Parameters
  readonly read_only: boolean
  readonly requires_approval: boolean
}

export const metaTool = defineCommand({
  name: 'meta_tool',
  description:
    'Find, inspect and run any tool, also unlisted ones. ' +
    'Actions: list_summary (a line each), list (with parameters), search (by query), ' +
    'get (one tool in full), run (tool_name with arguments, under the same checks).',
  group: 'meta',
  destructive: true,
  input: () => ({
    action: z.enum(['list', 'list_summary', 'search', 'get', 'run']).describe('What to do'),
    tool_name: field.line('The tool, for get and run').optional(),
    query: field.query('The words, for search').optional(),
    // Not `z.record`, which would drop a `__proto__` key that the tool has to refuse.
    arguments: field
      .unchecked<Record<string, unknown>>()
      .refine(isRecord, 'must be an object')
      .meta({ type: 'object' })
      .optional()
      .describe("The tool's arguments, for run"),
    offset: z.int().min(0).optional().describe('Tools to skip in a list'),
  }),
  kind: 'outside',
  // The tool that it runs is checked like any other call.
  readOnly: true,
  async run(input, scope): Promise<unknown> {
    const offered = (command: Command) =>
      isTool(command) && (!scope.options.readOnly || canRead(command))
    const tools = scope.commands.filter(offered)
    const required = (key: 'tool_name' | 'query'): string => {
      const value = input[key]
      if (value !== undefined) return value
      throw new PleachError('invalid', `meta_tool needs ${key} for the action ${input.action}.`)
    }

    switch (input.action) {
      case 'list':
        return { tools: tools.slice(input.offset).map(detailsOf) }
      case 'list_summary':
        return { tools: tools.slice(input.offset).map(summarise) }
      case 'search':
        return {
          tools: tools
            .filter(holdsWords(required('query')))
            .slice(input.offset)
            .map(summarise),
        }
      case 'get':
        return describe(requireCommand(scope.commands, required('tool_name')))
      case 'run':
        return scope.call(required('tool_name'), input.arguments, {
          asTool: true,
          once: scope.options.once,
        })
    }
  },
})

function summarise(command: Command): ToolSummary {
  return { name: command.name, description: summaryOf(command) }
}

function detailsOf(command: Command): ToolDetails {
  return {
    name: command.name,
    description: command.description,
    parameters: parametersOf(command),
    read_only: isReadOnly(command),
    requires_approval: needsApproval(command),
  }
}

function describe(command: Command): ToolDetails & { usage: string } {
  if (!isTool(command)) throw notATool(command)

  const details = detailsOf(command)
  const required = (details.parameters.required ?? []).map((key) => `"${key}":…`).join(',')
  const usage = `meta_tool {"action":"run","tool_name":"${command.name}","arguments":{${required}}}`
  return { ...details, usage }
}

function holdsWords(query: string): (command: Command) => boolean {
  const words = splitWords(foldText(query))
  return ({ name, description }) =>
    words.every((word) => foldText(`${name} ${description}`).includes(word))
}
