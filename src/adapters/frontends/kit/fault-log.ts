import { inspect } from 'node:util'
import type { FaultListener } from '../../../domain/core/index.js'
import { withoutPasswords } from './passwords.js'

/** Background work tries again twice a second, and would fill the log with one fault. */
const REPEAT_AFTER_MS = 60_000
const MOST_CAUSES = 5

/** Gives `write` the text of each fault. One that repeats is written once a minute. */
export function faultLogger(write: (text: string) => void): FaultListener {
  const recent = new Set<string>()
  return (cause) => {
    const text = faultText(cause)
    if (recent.has(text)) return

    recent.add(text)
    setTimeout(() => recent.delete(text), REPEAT_AFTER_MS).unref()
    write(text)
  }
}

/** Logs to standard error. */
export const logFault = faultLogger((text) => process.stderr.write(`pleach: fault: ${text}\n`))

/** A message may hold a secret or a user's text, so it is left out unless `PLEACH_DEBUG` is set. */
export function faultText(fault: unknown): string {
  if (process.env.PLEACH_DEBUG) return withoutPasswords(inspect(fault))
  if (!(fault instanceof Error)) return `A ${typeof fault} was thrown.`

  const chain = [fault]
  for (
    let { cause } = fault;
    cause instanceof Error && chain.length < MOST_CAUSES;
    { cause } = cause
  )
    chain.push(cause)
  return chain.map((error) => [titleOf(error), ...framesOf(error)].join('\n')).join('\nCaused by ')
}

/** Such as `SqliteError (SQLITE_FULL)`. */
function titleOf(error: Error): string {
  const code = 'code' in error ? error.code : 'kind' in error ? error.kind : undefined
  return typeof code === 'string' && /^\w{1,40}$/.test(code)
    ? `${error.name} (${code})`
    : error.name
}

function framesOf({ stack = '', message }: Error): string[] {
  // The stack begins with the message, a line of which may look like a frame.
  const lines = stack.split('\n').slice(message.split('\n').length)
  return lines.filter((line) => line.startsWith('    at '))
}
