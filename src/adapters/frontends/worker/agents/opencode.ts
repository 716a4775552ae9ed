import { parse } from 'jsonc-parser'
import * as z from 'zod'
import { isRecord } from '../../../../domain/core/index.js'
import { GUARDED_FOLDERS, SERVER_NAME } from '../../kit/client-rights.js'
import type { HeadlessClient, Job } from './client.js'
import { settingsFile } from './own-files.js'
import type { Transcript } from './transcript.js'
import { addUsage } from './usage.js'

const DENIAL = /rejected permission|rule which prevents you/i

const GUARDED = [...GUARDED_FOLDERS, '.git', '.opencode']
  .map((folder) => `*${folder}/*`)
  .concat('*opencode.json*')

/** Left alone it allows everything. The last rule that matches decides. */
const permissionOf = (commands: readonly string[]): object => ({
  bash: {
    '*': 'deny',
    ...Object.fromEntries(commands.map((command) => [`${command} *`, 'allow'])),
  },
  edit: Object.fromEntries(GUARDED.map((pattern) => [pattern, 'deny'])),
  external_directory: 'deny',
  webfetch: 'deny',
  websearch: 'deny',
  [`${SERVER_NAME}_*`]: 'allow',
})

const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('step_start'), sessionID: z.string() }),
  z.object({ type: z.literal('text'), part: z.object({ text: z.string() }) }),
  z.object({
    type: z.literal('tool_use'),
    part: z.object({
      tool: z.string(),
      state: z.object({
        input: z.record(z.string(), z.unknown()).default({}),
        error: z.string().default(''),
      }),
    }),
  }),
  z.object({
    type: z.literal('step_finish'),
    part: z.object({
      reason: z.string().optional(),
      cost: z.number().default(0),
      tokens: z.object({
        input: z.number(),
        output: z.number(),
        reasoning: z.number().default(0),
        cache: z.object({ read: z.number(), write: z.number() }),
      }),
    }),
  }),
  z.object({
    type: z.literal('error'),
    error: z.object({
      name: z.string(),
      data: z
        .object({ message: z.string().optional(), statusCode: z.number().optional() })
        .optional(),
    }),
  }),
])

export const opencode: HeadlessClient = {
  title: 'OpenCode',
  npmPackage: 'opencode-ai',
  signIn: 'opencode auth login',
  // All copies share one database, and each sets it up as it starts, without waiting for the others.
  collision: /^(database is locked|Failed query:)/,
  start(job, transcript) {
    const { cwd, prompt, sessionId, args } = job
    return {
      args: ['run', '--format', 'json', ...(sessionId ? ['--session', sessionId] : []), ...args],
      // It takes its folder from PWD.
      env: { ...settingsOf(job), PWD: cwd },
      input: prompt,
      read: (line) => read(event.safeParse(line).data, transcript),
    }
  },
}

/**
 * A project's settings come after OPENCODE_CONFIG, so they can allow more. They come before
 * OPENCODE_CONFIG_CONTENT, so our server takes the place of theirs.
 */
function settingsOf({ server, env, commands }: Job): NodeJS.ProcessEnv {
  const parsed: unknown = parse(env.OPENCODE_CONFIG_CONTENT ?? '')
  const own = isRecord(parsed) ? parsed : {}
  const ours = { type: 'local', command: [server.command, ...server.args], enabled: true }
  const content = { ...own, mcp: { ...(isRecord(own.mcp) && own.mcp), [SERVER_NAME]: ours } }
  if (env.OPENCODE_CONFIG) {
    const permission = {
      ...permissionOf(commands),
      ...(isRecord(own.permission) && own.permission),
    }
    return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...content, permission }) }
  }

  const rules = { $schema: 'https://opencode.ai/config.json', permission: permissionOf(commands) }
  return {
    OPENCODE_CONFIG: settingsFile('opencode.json', JSON.stringify(rules)),
    OPENCODE_CONFIG_CONTENT: JSON.stringify(content),
  }
}

function read(seen: z.infer<typeof event> | undefined, transcript: Transcript): void {
  switch (seen?.type) {
    case 'step_start':
      transcript.sessionId = seen.sessionID
      return
    case 'text':
      // It may exit before it has printed the end of the last step.
      transcript.hasFinished = true
      return transcript.said(seen.part.text)
    case 'tool_use': {
      const { tool, state } = seen.part
      const gist = state.input.command ?? state.input.filePath ?? state.input
      transcript.called(tool, gist)
      if (DENIAL.test(state.error)) transcript.wasDenied(tool, gist)
      return
    }
    case 'step_finish': {
      const { reason, cost, tokens } = seen.part
      transcript.hasFinished = reason !== 'tool-calls'
      transcript.usage = addUsage(transcript.usage, {
        input_tokens: tokens.input + tokens.cache.read + tokens.cache.write,
        cached_tokens: tokens.cache.read,
        output_tokens: tokens.output + tokens.reasoning,
        // It gives 0 for a model whose price it does not know.
        ...(cost > 0 && { cost_usd: cost }),
      })
      return
    }
    case 'error': {
      const { name, data } = seen.error
      const kind = data?.statusCode === undefined ? name : `status ${data.statusCode}`
      transcript.error = data?.message ? `${data.message} (${kind})` : kind
      return
    }
    case undefined:
      return
  }
}
