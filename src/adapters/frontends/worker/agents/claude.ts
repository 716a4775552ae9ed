import * as z from 'zod'
import { GUARDED_FOLDERS, SERVER_NAME } from '../../kit/client-rights.js'
import type { HeadlessClient } from './client.js'
import { settingsFile } from './own-files.js'
import type { Transcript } from './transcript.js'

const SHELL = process.platform === 'win32' ? ['Bash', 'PowerShell'] : ['Bash']

const block = z.object({
  type: z.string(),
  text: z.string().optional(),
  name: z.string().optional(),
  input: z.record(z.string(), z.unknown()).optional(),
})

const modelUsage = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  cacheReadInputTokens: z.number().default(0),
  cacheCreationInputTokens: z.number().default(0),
})

const result = z.object({
  type: z.literal('result'),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.string().optional(),
  errors: z.array(z.string()).default([]),
  total_cost_usd: z.number().optional(),
  modelUsage: z.record(z.string(), modelUsage).default({}),
  permission_denials: z
    .array(z.object({ tool_name: z.string(), tool_input: z.record(z.string(), z.unknown()) }))
    .default([]),
})

const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('system'), subtype: z.literal('init'), session_id: z.string() }),
  z.object({
    type: z.literal('assistant'),
    message: z.object({ content: z.array(block) }),
    error: z.string().optional(),
  }),
  result,
])

export const claude: HeadlessClient = {
  title: 'Claude Code',
  npmPackage: '@anthropic-ai/claude-code',
  signIn: 'claude auth login',
  start({ prompt, sessionId, args, server, commands }, transcript) {
    // It takes the place of a project's server of that name, and inherits all variables.
    const servers = { [SERVER_NAME]: { command: server.command, args: server.args } }
    const shellRules = SHELL.flatMap((tool) => commands.map((command) => `${tool}(${command} *)`))
    return {
      args: [
        ['--mcp-config', settingsFile('mcp.json', JSON.stringify({ mcpServers: servers }))],
        ['--allowedTools', `mcp__${SERVER_NAME}`, ...shellRules],
        ['--disallowedTools', ...GUARDED_FOLDERS.map((folder) => `Edit(**/${folder}/**)`)],
        ['--permission-mode', 'acceptEdits'],
        sessionId === undefined ? [] : ['--resume', sessionId],
        ['--print', '--output-format', 'stream-json', '--verbose'],
        args,
      ].flat(),
      input: prompt,
      read: (line) => read(event.safeParse(line).data, transcript),
    }
  },
}

function read(seen: z.infer<typeof event> | undefined, transcript: Transcript): void {
  if (seen?.type === 'system') transcript.sessionId = seen.session_id
  if (seen?.type === 'result') readResult(seen, transcript)
  if (seen?.type !== 'assistant') return

  // An error of the API comes as a message of the model's, with its kind beside it.
  if (seen.error !== undefined) {
    transcript.error = seen.error
    return
  }
  for (const { type, text = '', name = '', input } of seen.message.content) {
    if (type === 'text') transcript.said(text)
    if (type === 'tool_use') transcript.called(name, gistOf(input))
  }
}

function readResult(seen: z.infer<typeof result>, transcript: Transcript): void {
  const sum = (key: keyof z.infer<typeof modelUsage>) =>
    Object.values(seen.modelUsage).reduce((total, model) => total + model[key], 0)
  transcript.totals = {
    input_tokens:
      sum('inputTokens') + sum('cacheReadInputTokens') + sum('cacheCreationInputTokens'),
    cached_tokens: sum('cacheReadInputTokens'),
    output_tokens: sum('outputTokens'),
    cost_usd: seen.total_cost_usd,
  }
  for (const { tool_name, tool_input } of seen.permission_denials)
    transcript.wasDenied(tool_name, gistOf(tool_input))

  if (!seen.is_error) {
    transcript.hasFinished = true
    transcript.error = undefined
    if (seen.result !== undefined && seen.result.trim() !== transcript.reply)
      transcript.said(seen.result)
    return
  }
  const words = seen.result ?? (seen.errors.join(' ') || seen.subtype)
  transcript.error = transcript.error ? `${words} (${transcript.error})` : words
}

function gistOf(input: Record<string, unknown> | undefined): unknown {
  return input?.command ?? input?.file_path ?? input
}
