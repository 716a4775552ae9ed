import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { parse } from 'smol-toml'
import * as z from 'zod'
import { SERVER_NAME } from '../../kit/client-rights.js'
import type { HeadlessClient, Job } from './client.js'
import type { Transcript } from './transcript.js'

/** It has no report of what its sandbox refused, but the system's error is in the output. */
const SANDBOX_REFUSAL = /Read-only file system|Operation not permitted/i
const EDIT_REFUSAL = /patch rejected: [^;]*/
const NOT_APPROVED = /approval|user (cancelled|rejected)/i

const httpEntry = z.object({
  mcp_servers: z.object({ [SERVER_NAME]: z.object({ url: z.string() }) }),
})

const item = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agent_message'), text: z.string() }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({
    type: z.literal('command_execution'),
    command: z.string(),
    aggregated_output: z.string().default(''),
    status: z.string(),
  }),
  z.object({
    type: z.literal('file_change'),
    changes: z.array(z.object({ path: z.string() })),
    status: z.string(),
  }),
  z.object({
    type: z.literal('mcp_tool_call'),
    tool: z.string(),
    arguments: z.unknown().optional(),
    error: z.object({ message: z.string() }).nullish(),
  }),
])

const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.literal('item.completed'), item }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({
    type: z.literal('turn.completed'),
    usage: z.object({
      input_tokens: z.number(),
      cached_input_tokens: z.number().default(0),
      output_tokens: z.number(),
    }),
  }),
])

export const codex: HeadlessClient = {
  title: 'Codex',
  npmPackage: '@openai/codex',
  signIn: 'codex login',
  start(job, transcript) {
    const { prompt, sessionId, args, needs } = job
    const settings = [
      ...serverSettings(job),
      'approval_policy="never"',
      // A login shell would reset the PATH, and lose `pleach`.
      'allow_login_shell=false',
      // A snapshot is a file that holds every variable, and so the token.
      'features.shell_snapshot=false',
      ...(needs.network ? ['sandbox_workspace_write.network_access=true'] : []),
    ]
    // It refuses a flag that is given twice.
    const unlessGiven = (pattern: RegExp, ...words: string[]) =>
      args.some((arg) => pattern.test(arg)) ? [] : words
    return {
      args: [
        ['exec', ...settings.flatMap((setting) => ['--config', setting])],
        needs.folder === undefined ? [] : ['--add-dir', needs.folder],
        unlessGiven(/^(-s|--sandbox|--approve-for-me)/, '--sandbox', 'workspace-write'),
        unlessGiven(/^--skip-git-repo-check$/, '--skip-git-repo-check'),
        args,
        unlessGiven(/^--json$/, '--json'),
        sessionId === undefined ? ['-'] : ['resume', sessionId, '-'],
      ].flat(),
      input: prompt,
      read: (line) => read(event.safeParse(line).data, transcript),
      readError(line) {
        const [refusal] = EDIT_REFUSAL.exec(line) ?? []
        if (refusal) transcript.wasDenied(refusal)
      },
    }
  },
}

/**
 * Our keys are merged into an entry that the settings have. One with a `url` cannot take a command,
 * so it is turned off, and ours gets another name.
 */
function serverSettings(job: Job): string[] {
  const { command, args, variables } = job.server
  const isTaken = hasHttpEntry(job)
  const ours = {
    command,
    args,
    env_vars: variables,
    enabled: true,
    required: true,
    default_tools_approval_mode: 'approve',
  }
  const off = { url: 'http://unused.invalid', enabled: false }
  return isTaken
    ? [...entry(SERVER_NAME, off), ...entry(`${SERVER_NAME}_worker`, ours)]
    : entry(SERVER_NAME, ours)
}

/** These values are spelled in TOML as in JSON. */
function entry(name: string, values: object): string[] {
  return Object.entries(values).map(
    ([key, value]) => `mcp_servers.${name}.${key}=${JSON.stringify(value)}`,
  )
}

function hasHttpEntry({ cwd, env }: Job): boolean {
  const homes = [env.CODEX_HOME || join(homedir(), '.codex')]
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder))
    homes.push(join(folder, '.codex'))
  return homes.some((home) => httpEntry.safeParse(settingsIn(home)).success)
}

function settingsIn(home: string): unknown {
  try {
    return parse(readFileSync(join(home, 'config.toml'), 'utf8'))
  } catch {
    // If Codex needs a file that cannot be read, it says so itself.
    return undefined
  }
}

function read(seen: z.infer<typeof event> | undefined, transcript: Transcript): void {
  switch (seen?.type) {
    case 'thread.started':
      transcript.sessionId = seen.thread_id
      return
    case 'item.completed':
      return readItem(seen.item, transcript)
    case 'error':
      return transcript.log(seen.message)
    case 'turn.failed':
      transcript.error = seen.error.message
      return
    case 'turn.completed': {
      const { input_tokens, cached_input_tokens, output_tokens } = seen.usage
      transcript.totals = { input_tokens, cached_tokens: cached_input_tokens, output_tokens }
      transcript.hasFinished = true
      return
    }
    case undefined:
      return
  }
}

function readItem(seen: z.infer<typeof item>, transcript: Transcript): void {
  const called = (tool: string, input: unknown, isDenied: boolean): void => {
    transcript.called(tool, input)
    if (isDenied) transcript.wasDenied(tool, input)
  }
  switch (seen.type) {
    case 'agent_message':
      return transcript.said(seen.text)
    case 'error':
      return transcript.log(seen.message)
    case 'command_execution': {
      const isRefused = seen.status === 'failed' && SANDBOX_REFUSAL.test(seen.aggregated_output)
      return called('shell', seen.command, seen.status === 'declined' || isRefused)
    }
    case 'file_change':
      return called(
        'edit',
        seen.changes.map(({ path }) => path).join(' '),
        seen.status === 'declined',
      )
    case 'mcp_tool_call':
      return called(seen.tool, seen.arguments, NOT_APPROVED.test(seen.error?.message ?? ''))
  }
}
