import type { ChildProcess } from 'node:child_process'
import type { Readable } from 'node:stream'
import spawn from 'cross-spawn'
import which from 'which'
import { quoted } from '../../../domain/core/index.js'
import { PleachError } from '../../../ports/index.js'

/** The time between asking a program to stop and killing it. */
const GRACE_SECONDS = 2
const IS_WINDOWS = process.platform === 'win32'

/**
 * Leaves a watcher in the process group, then becomes the program. The watcher reads a pipe that
 * only we hold, so it wakes however we end, and it is there before the program is.
 */
const WATCHER = `read _; kill 0; command -p sleep ${GRACE_SECONDS}; kill -KILL 0`
const WATCHED = `(trap '' TERM; /bin/sh -c '${WATCHER}' <&3 >/dev/null 2>&1 &); exec "$@" 3<&-`

export interface ProcessRun {
  readonly command: readonly string[]
  readonly cwd?: string
  /** Laid over our own environment. An undefined value takes the variable away. */
  readonly env?: NodeJS.ProcessEnv
  /** A stream is for a program that is talked to while it runs. */
  readonly input?: string | Readable
  readonly timeoutMs: number
  /** Ends the program. */
  readonly signal: AbortSignal
  readonly onOutput: (text: string) => void
  readonly onErrors: (text: string) => void
}

export interface ProcessEnd {
  readonly code: number | null
  /** What went wrong, as the rest of a sentence that starts with "The program". */
  readonly fault: string | undefined
  /** Whether we ended it, by the time limit or the signal. */
  readonly wasEnded: boolean
}

/** Before any work is taken, since a mistyped name would otherwise fail all of it. */
export function requireProgram([name = '']: readonly string[]): void {
  if (findProgram(name) !== undefined) return
  throw new PleachError(
    'not_found',
    `There is no program ${quoted(name)} that can be run. No shell is involved, so give its name and each argument separately, after --.`,
  )
}

export function findProgram(name: string): string | undefined {
  return which.sync(name, { nothrow: true }) ?? undefined
}

/** Whatever the program does, it resolves. What the program started ends with it, and with us. */
export function runProcess(run: ProcessRun): Promise<ProcessEnd> {
  const { input, timeoutMs, signal } = run
  const child = start(run)
  let fault: string | undefined
  let wasEnded = false
  let grace: NodeJS.Timeout | undefined

  const end = (why?: string): void => {
    fault ??= why
    wasEnded ||= why !== undefined
    if (grace) return
    signalAll(child, 'SIGTERM')
    grace = setTimeout(() => {
      signalAll(child, 'SIGKILL')
      // A process that left the group may still hold the pipes.
      child.stdout?.destroy()
      child.stderr?.destroy()
    }, GRACE_SECONDS * 1000)
  }
  const onAbort = () => end('was stopped')
  const timer = setTimeout(() => end(`took longer than ${timeoutMs / 1000} s`), timeoutMs)
  signal.addEventListener('abort', onAbort)
  if (signal.aborted) onAbort()

  // A program need not read its input.
  child.stdin?.on('error', () => undefined)
  if (typeof input !== 'object') child.stdin?.end(input)
  else if (child.stdin) input.pipe(child.stdin)
  child.stdout?.setEncoding('utf8').on('data', run.onOutput)
  child.stderr?.setEncoding('utf8').on('data', run.onErrors)
  child.on('error', (error) => (fault ??= `could not be started (${error.message})`))
  child.on('exit', () => {
    clearTimeout(timer)
    end()
    child.stdio[3]?.destroy()
  })

  return new Promise((settle) => {
    child.on('close', (code, killedBy) => {
      clearTimeout(timer)
      clearTimeout(grace)
      signalAll(child, 'SIGKILL')
      signal.removeEventListener('abort', onAbort)

      if (code !== 0) fault ??= killedBy ? `was ended by ${killedBy}` : `exited with code ${code}`
      settle({ code, fault, wasEnded })
    })
  })
}

function start({ command, cwd, env: added }: ProcessRun): ChildProcess {
  const env = { ...process.env, ...added }
  const [name = '', ...args] = command
  if (IS_WINDOWS) return spawn(name, args, { cwd, env, windowsHide: true })

  return spawn('/bin/sh', ['-c', WATCHED, 'pleach', ...keepingOddNames(env), ...command], {
    cwd,
    env,
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  })
}

/** Some shells drop a variable whose name has a dot or a dash. */
function keepingOddNames(env: NodeJS.ProcessEnv): string[] {
  const odd = Object.entries(env)
    .filter(([name, value]) => value !== undefined && !/^[A-Za-z_]\w*$/.test(name))
    .map(([name, value]) => `${name}=${value}`)
  return odd.length === 0 ? [] : ['/usr/bin/env', ...odd]
}

function signalAll({ pid, exitCode }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return
  if (IS_WINDOWS) {
    // There a `.cmd` shim stands between us and the program, and an ended id may be another's.
    if (exitCode === null) spawn.sync('taskkill', ['/pid', String(pid), '/t', '/f'])
    return
  }
  try {
    process.kill(-pid, signal)
  } catch {
    // They have all ended.
  }
}
