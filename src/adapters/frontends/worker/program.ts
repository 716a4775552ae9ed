import { formatNumber, LIMITS } from '../../../domain/core/index.js'
import { runProcess } from './process.js'

const ERROR_TAIL = 1000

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

/** Runs one turn. What the program prints is the reply. */
export async function runProgram({ redact, signal, ...run }: Run): Promise<Outcome> {
  const flooded = new AbortController()
  let output = ''
  let errors = ''

  const ended = await runProcess({
    ...run,
    signal: AbortSignal.any([signal, flooded.signal]),
    onErrors: (text) => (errors = redact(errors + text).slice(-ERROR_TAIL)),
    onOutput(text) {
      if (!flooded.signal.aborted) output += text
      // With room for a last line break, which is no part of the reply.
      if (output.length > LIMITS.text.max + 2) flooded.abort()
    },
  })

  const reply = output.trimEnd()
  const fault =
    flooded.signal.aborted || reply.length > LIMITS.text.max
      ? `printed more than ${formatNumber(LIMITS.text.max)} characters`
      : (ended.fault ?? (reply === '' ? 'printed nothing' : undefined))
  const said = errors.trim() === '' ? '' : ` Its standard error ended with:\n${errors.trim()}`
  return fault === undefined ? { reply } : { error: `The program ${fault}.${said}` }
}
