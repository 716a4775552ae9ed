import { spawn } from 'node:child_process'
import { accessSync, constants, statSync } from 'node:fs'
import { delimiter, resolve, sep } from 'node:path'
import { formatNumber, LIMITS, quoted } from '../../../domain/core/index.js'
import { PleachError } from '../../../ports/index.js'

/** The time between asking a program to stop and killing it. */
const GRACE_MS = 2000
const ERROR_TAIL = 1000
const HAS_GROUPS = process.platform !== 'win32'

export type Outcome = { readonly reply: string } | { readonly error: string }

export interface Run {
  readonly command: readonly string[]
  readonly input: string
  readonly env: Readonly<Record<string, string>>
  /** Takes the secrets out of its standard error, which is logged and posted if it fails. */
  readonly redact: (text: string) => string
  readonly timeoutMs: number
  /** Ends the program. */
  readonly signal: AbortSignal
}

/** Before any turn is taken, since a mistyped name would otherwise fail the whole queue. */
export function requireProgram([name = '']: readonly string[]): void {
  const folders = name.includes(sep) ? ['.'] : (process.env.PATH ?? '').split(delimiter)
  if (!HAS_GROUPS || folders.some((folder) => isExecutable(resolve(folder, name)))) return
  throw new PleachError(
    'not_found',
    `There is no program ${quoted(name)} that can be run. No shell is involved, so give its name and each argument separately, after --.`,
  )
}

/** Runs one turn. Whatever the program does, it resolves, and leaves no process behind. */
export function runProgram({
  command: [name = '', ...args],
  input,
  env,
  redact,
  timeoutMs,
  signal,
}: Run): Promise<Outcome> {
  // In a group of its own, so that what it starts ends with it.
  const child = spawn(name, args, { env: { ...process.env, ...env }, detached: HAS_GROUPS })
  const tooLong = `printed more than ${formatNumber(LIMITS.text.max)} characters`
  let output = ''
  let errors = ''
  let fault: string | undefined
  let grace: NodeJS.Timeout | undefined

  const kill = (how: NodeJS.Signals): void => {
    try {
      if (child.pid !== undefined) process.kill(HAS_GROUPS ? -child.pid : child.pid, how)
    } catch {
      // It has ended already.
    }
  }
  const end = (why?: string): void => {
    fault ??= why
    kill('SIGTERM')
    grace ??= setTimeout(() => {
      kill('SIGKILL')
      // A process that left the group may still hold the pipes.
      child.stdout.destroy()
      child.stderr.destroy()
    }, GRACE_MS)
  }
  const onAbort = () => end('was stopped')
  const timer = setTimeout(() => end(`took longer than ${timeoutMs / 1000} s`), timeoutMs)
  signal.addEventListener('abort', onAbort)
  if (signal.aborted) onAbort()

  // A program need not read its input.
  child.stdin.on('error', () => undefined).end(input)
  child.stderr
    .setEncoding('utf8')
    .on('data', (text: string) => (errors = redact(errors + text).slice(-ERROR_TAIL)))
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    output += text
    // With room for a last line break, which is no part of the reply.
    if (output.length <= LIMITS.text.max + 2) return
    child.stdout.destroy()
    end(tooLong)
  })
  child.on('error', (error) => (fault ??= `could not be started (${error.message})`))
  child.on('exit', () => {
    clearTimeout(timer)
    end()
  })

  return new Promise((settle) => {
    child.on('close', (code, killedBy) => {
      clearTimeout(timer)
      clearTimeout(grace)
      kill('SIGKILL')
      signal.removeEventListener('abort', onAbort)

      const reply = output.trimEnd()
      if (code !== 0) fault ??= killedBy ? `was ended by ${killedBy}` : `exited with code ${code}`
      if (reply.length > LIMITS.text.max) fault ??= tooLong
      if (reply === '') fault ??= 'printed nothing'
      const said = errors.trim() === '' ? '' : ` Its standard error ended with:\n${errors.trim()}`
      settle(fault === undefined ? { reply } : { error: `The program ${fault}.${said}` })
    })
  })
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}
