import * as z from 'zod'
import {
  field,
  isRecord,
  LIMITS,
  parametersOf,
  parseJson,
  readArguments,
  toJson,
} from '../../../../domain/core/index.js'
import { PleachError } from '../../../../ports/index.js'
import { dropUnsetVariables } from '../../kit/server-variables.js'
import { CLIENT_NAMES } from '../host.js'
import { type Args, isOn, textOf } from '../subcommand.js'
import type { Subcommand, Terminal } from '../terminal.js'
import { columns } from '../views/layout.js'
import { connectSubcommand } from './connect.js'

const mcpFlags = {
  name: 'pleach mcp',
  input: z.lazy(() =>
    z.object({
      client: z
        .enum(CLIENT_NAMES)
        .optional()
        .describe("The coding client that starts it, to act as that client's agent here"),
      tools: field
        .nameList(
          'Groups to list: daily, tree, topics, tasks, skills, scripts; or meta, or all',
          LIMITS.tags,
        )
        .optional(),
      channel: field
        .flag("Keep a session topic in the owner's inbox, and push its messages")
        .optional(),
      read_only: field.flag('Leave out and refuse every write').optional(),
      max_chars: z.int().min(1).optional().describe('The budget of a call that gives none'),
    }),
  ),
}

export const toolSubcommands: readonly Subcommand[] = [
  connectSubcommand,
  {
    words: 'mcp',
    summary: 'Serve MCP on standard input and output',
    examples: ['mcp --as reviewer', 'mcp --read-only --tools tree,topics --max-chars 8000'],
    get flags() {
      return parametersOf(mcpFlags).properties
    },
    run(args, terminal) {
      dropUnsetVariables(process.env)
      const { host, target } = terminal
      const { client, tools, read_only, max_chars, channel } = readArguments(mcpFlags, args)
      if (channel && read_only)
        throw new PleachError(
          'invalid',
          'A session topic is a write. Give --channel or --read-only, not both.',
        )
      return host.serveMcp(target, {
        client,
        tools,
        readOnly: read_only,
        maxChars: max_chars,
        channel,
      })
    },
  },
  {
    words: 'tool list',
    examples: ['tool list', 'tool list --full'],
    summary: 'List every tool',
    flags: { full: { type: 'boolean', description: 'With their parameters' } },
    run: ({ full }, terminal) => meta(terminal, { action: isOn(full) ? 'list' : 'list_summary' }),
  },
  {
    words: 'tool search',
    examples: ['tool search move topic'],
    positionals: { query: 'WORDS…' },
    summary: 'Find tools by name or description',
    run: ({ query }, terminal) => meta(terminal, { action: 'search', query }),
  },
  {
    words: 'tool info',
    examples: ['tool info topic_move'],
    positionals: { tool_name: 'NAME' },
    summary: "Show a tool's parameters",
    run: (args, terminal) => meta(terminal, { action: 'get', ...args }),
  },
  {
    words: 'tool run',
    positionals: { tool_name: 'NAME', arguments: '[JSON]' },
    summary: 'Run a tool',
    examples: [`tool run topic_messages '{"topic_ids": "3", "max_chars": 2000}'`],
    async run({ tool_name, arguments: json }, terminal) {
      const args = terminal.withFormat(textOf(tool_name) ?? '', argumentsFromJson(textOf(json)))
      terminal.print(
        await terminal.workspace.call('meta_tool', {
          action: 'run',
          tool_name: textOf(tool_name),
          arguments: args,
        }),
      )
    },
  },
]

export function argumentsFromJson(text = '{}'): Args {
  const args = parseJson(text)
  if (isRecord(args)) return args
  throw new PleachError(
    'invalid',
    `The arguments must be flags, or one JSON object in quotes, such as '{"id": 3}'.`,
  )
}

const summaries = z.lazy(() =>
  z.object({
    tools: z.array(z.strictObject({ name: z.string(), description: z.string() })),
  }),
)

async function meta(terminal: Terminal, args: Args): Promise<void> {
  const name: string = 'meta_tool'
  terminal.print(await terminal.workspace.call(name, args), (answer) => {
    const tools = summaries.safeParse(answer).data?.tools
    if (!tools) return toJson(answer, 2)
    return (
      columns(tools.map((tool) => [tool.name, tool.description])).join('\n') || 'No tool matches.'
    )
  })
}
