import type { Readable } from 'node:stream'
import which from 'which'
import { quoted } from '../../../domain/core/index.js'
import { PleachError } from '../../../ports/index.js'
import { GRACE_SECONDS, startFamily } from './process-family.js'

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
  const family = startFamily(run.command, run.cwd, { ...process.env, ...run.env })
  const { child } = family
  let fault: string | undefined
  let wasEnded = false
  let grace: NodeJS.Timeout | undefined

  const end = (why?: string): void => {
    fault ??= why
    wasEnded ||= why !== undefined
    if (grace) return
    family.end({ withStrays: wasEnded })
    grace = setTimeout(
      () => {
        family.kill()
        // A process that left the group may still hold the pipes.
        for (const pipe of child.stdio) pipe?.destroy()
      },
      GRACE_SECONDS * 1000 + 500,
    )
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
  })

  return new Promise((settle) => {
    child.on('close', (code, killedBy) => {
      clearTimeout(timer)
      clearTimeout(grace)
      if (!wasEnded) family.kill()
      signal.removeEventListener('abort', onAbort)

      if (code !== 0) fault ??= killedBy ? `was ended by ${killedBy}` : `exited with code ${code}`
      settle({ code, fault, wasEnded })
    })
  })
}
