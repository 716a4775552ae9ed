import { delimiter } from 'node:path'
import {
  formatNumber,
  isRecord,
  LIMITS,
  parseJson,
  shorten,
} from '../../../../domain/core/index.js'
import { PleachError } from '../../../../ports/index.js'
import { allowedCommands } from '../../kit/client-rights.js'
import { SERVER_VARIABLES } from '../../kit/server-variables.js'
import type { Agent, HeadlessName } from '../../kit/worker-terms.js'
import { nap } from '../patience.js'
import {
  findProgram,
  type ProcessEnd,
  type ProcessRun,
  requireProgram,
  runProcess,
} from '../process.js'
import { withoutSecrets } from '../secrets.js'
import type { AgentResult, AgentRun, Failure, Session } from './agent.js'
import { claude } from './claude.js'
import type { HeadlessClient } from './client.js'
import { codex } from './codex.js'
import { kindOf } from './failure.js'
import { gemini } from './gemini.js'
import { type Lines, lines } from './lines.js'
import { opencode } from './opencode.js'
import { commandFolder } from './own-files.js'
import { Transcript } from './transcript.js'
import { usageSince } from './usage.js'
import { newUsagePath, takeUsage, USAGE_VARIABLE } from './usage-file.js'

export const CLIENTS: Readonly<Record<HeadlessName, HeadlessClient>> = {
  claude,
  codex,
  gemini,
  opencode,
}

const ERROR_TAIL = 1000
const LONGEST_LOG_LINE = 100_000
/** Longer than any event that holds a reply. A tool's result may be longer, and is not needed. */
const LONGEST_EVENT = 16_000_000
const TOO_LONG = `printed more than ${formatNumber(LIMITS.text.max)} characters`

const MOST_STARTS = 5
const RESTART_MS = 1000

type ClientAgent = Extract<Agent, { client: unknown }>

interface ClientEnd {
  readonly result: AgentResult
  readonly hasBegun: boolean
}

export function titleOf(agent: Agent): string {
  return 'client' in agent ? CLIENTS[agent.client].title : 'The program'
}

/** Before any work is taken, since all of it would fail. */
export function requireAgent(agent: Agent, { program }: AgentRun['reach']): void {
  if ('command' in agent) return requireProgram(agent.command)

  const { title, npmPackage } = CLIENTS[agent.client]
  if (findProgram(agent.client) === undefined) {
    throw new PleachError(
      'not_found',
      `${title} is not installed: there is no ${agent.client} on the PATH. Run: npm install -g ${npmPackage}`,
    )
  }
  commandFolder(program)
}

/** Runs a client or any program on one prompt. Whatever it does, this resolves and leaves no process. */
export async function runAgent(run: AgentRun): Promise<AgentResult> {
  const { agent, resume } = run
  if ('command' in agent) return runProgram(run, agent.command)

  if (resume) {
    const { result, hasBegun } = await runClient(run, agent, resume.prompt, resume.session)
    // Each client has its own words for a session that is gone. None gets as far as the model.
    const kind = result.failure?.kind
    if (hasBegun || (kind !== 'other' && kind !== 'not-started')) return result
    run.onLog?.(`Session ${resume.session.id} could not be resumed. Starting a new one.`)
  }
  return (await runClient(run, agent, run.prompt)).result
}

async function runProgram(run: AgentRun, command: readonly string[]): Promise<AgentResult> {
  const flood = new AbortController()
  const log = logLines(run)
  const usagePath = newUsagePath()
  let output = ''
  const { fault, errors } = await watch(run, {
    command,
    env: { ...run.env, [USAGE_VARIABLE]: usagePath },
    input: run.prompt,
    signal: AbortSignal.any([run.signal, flood.signal]),
    onOutput(text) {
      if (flood.signal.aborted) return
      output += text
      log.write(text)
      // With room for a last line break, which is no part of the reply.
      if (output.length > LIMITS.text.max + 2) flood.abort()
    },
  })
  log.end()

  const usage = takeUsage(usagePath, run.onLog)
  const reply = output.trimEnd()
  const isFlood = flood.signal.aborted || reply.length > LIMITS.text.max
  const why = isFlood ? `${TOO_LONG} as its reply. Have it print progress to standard error` : fault
  if (why === undefined) return { reply, usage, denied: [], errors }
  return {
    reply: '',
    failure: { kind: 'other', message: `The program ${why}.` },
    usage,
    denied: [],
    errors,
  }
}

/** Lanes start together, so a client may meet a copy of itself. That is no fault of the task. */
async function runClient(
  run: AgentRun,
  agent: ClientAgent,
  prompt: string,
  resumed?: Session,
): Promise<ClientEnd> {
  for (let starts = 1; ; starts++) {
    const end = await startClient(run, agent, prompt, resumed)
    if (!end.result.failure || end.hasBegun || !end.hasCollided || starts === MOST_STARTS)
      return end

    run.onLog?.(`Another ${titleOf(agent)} was in its way. Starting it again.`)
    await nap(starts * RESTART_MS * Math.random(), run.signal)
  }
}

async function startClient(
  run: AgentRun,
  { client: name, args }: ClientAgent,
  prompt: string,
  resumed?: Session,
): Promise<ClientEnd & { hasCollided: boolean }> {
  const { program, serverArgs, needs } = run.reach
  const client = CLIENTS[name]
  const env = { ...process.env, ...run.env }
  const [command = '', ...programArgs] = program
  const server = {
    command,
    args: [...programArgs, 'mcp', '--client', name, ...serverArgs],
    variables: SERVER_VARIABLES.filter((variable) => env[variable]),
  }
  const transcript = new Transcript(redactor(run), run.onLog)
  const commands = [...allowedCommands(['pleach']), ...plainCommandsOf(run.mayRun)]
  const job = { cwd: run.cwd, prompt, sessionId: resumed?.id, args, env, server, needs, commands }
  const start = client.start(job, transcript)

  let hasReported = false
  let hasCollided = false
  const events = lines(LONGEST_EVENT, (line) => {
    const event = parseJson(line)
    hasReported ||= isRecord(event)
    start.read(event)
  })
  const ended = await watch(
    run,
    {
      command: [name, ...start.args],
      env: { ...run.env, ...start.env, ...pathWith(commandFolder(program), env) },
      input: start.input,
      signal: AbortSignal.any([run.signal, start.over ?? []].flat()),
      onOutput: events.write,
    },
    (line) => {
      hasCollided ||= client.collision?.test(line) ?? false
      start.readError?.(line)
    },
  )
  events.end()
  const { errors } = ended
  const { fault, wasEnded } = start.over?.aborted ? { fault: undefined, wasEnded: false } : ended

  const { sessionId, totals, reply, denied, hasAnswered } = transcript
  const found = failureOf(client, transcript, fault, errors, redactor(run))
  // Such as for an argument that it does not know.
  const hasNotStarted = found?.kind === 'other' && !hasReported && !wasEnded
  const failure = hasNotStarted ? { ...found, kind: 'not-started' as const } : found
  const result = {
    reply: failure ? '' : reply,
    failure,
    session:
      sessionId === undefined ? undefined : { id: sessionId, usage: totals ?? resumed?.usage },
    usage: totals ? usageSince(resumed?.usage, totals) : transcript.usage,
    denied,
    errors,
  }
  return { result, hasBegun: hasAnswered || wasEnded, hasCollided }
}

/** Each client has its own syntax for rules, in which these characters mean only themselves. */
function plainCommandsOf(line = ''): string[] {
  return line
    .split('&&')
    .map((command) => command.trim())
    .filter((command) => /^[\w./][\w ./:=@+-]*$/.test(command))
}

function failureOf(
  { title }: HeadlessClient,
  { error, reply, hasAnswered, hasFinished }: Transcript,
  fault: string | undefined,
  errors: string,
  redact: (text: string) => string,
): Failure | undefined {
  if (error !== undefined)
    return {
      kind: kindOf(error),
      message: `${title} failed: ${shorten(redact(error), ERROR_TAIL)}`,
    }
  // Before the model has answered, its standard error holds only its own words.
  if (fault !== undefined)
    return { kind: hasAnswered ? 'other' : kindOf(errors), message: `${title} ${fault}.` }
  if (reply.length > LIMITS.text.max) return { kind: 'other', message: `${title} ${TOO_LONG}.` }
  if (!hasFinished) return { kind: 'other', message: `${title} ended before it had finished.` }
  return undefined
}

/** Runs a process, logs its standard error and keeps the end of it. */
async function watch(
  run: AgentRun,
  own: Pick<ProcessRun, 'command' | 'env' | 'input' | 'signal' | 'onOutput'>,
  onErrorLine?: (line: string) => void,
): Promise<ProcessEnd & { errors: string }> {
  const redact = redactor(run)
  const log = logLines(run, onErrorLine)
  let errors = ''
  const end = await runProcess({
    ...own,
    cwd: run.cwd,
    timeoutMs: run.timeoutMs,
    onErrors(text) {
      errors = redact(errors + text).slice(-ERROR_TAIL)
      log.write(text)
    },
  })
  log.end()
  return { ...end, errors: errors.trim() }
}

function logLines(run: AgentRun, onLine?: (line: string) => void): Lines {
  const redact = redactor(run)
  return lines(LONGEST_LOG_LINE, (line) => {
    run.onLog?.(redact(line))
    onLine?.(line)
  })
}

function redactor(run: AgentRun): (text: string) => string {
  const env = { ...process.env, ...run.env }
  return (text) => withoutSecrets(text, env)
}

/** Windows spells it `Path`. */
function pathWith(folder: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const name = Object.keys(env).find((key) => key.toUpperCase() === 'PATH') ?? 'PATH'
  return { [name]: [folder, env[name] ?? []].flat().join(delimiter) }
}
