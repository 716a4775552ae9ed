import { PleachError, type RefusalCode } from '../../../ports/index.js'

const AS_AN_AGENT = 'To act as an agent, add --as NAME.'

/** By subcommand or tool. The domain names no flag, since its refusals also reach other front ends. */
const HINTS: Readonly<Record<string, Partial<Record<RefusalCode, string>>>> = {
  restore: { conflict: 'Choose the store with --store URL.' },
  task_next: { forbidden: AS_AN_AGENT },
  work: { forbidden: AS_AN_AGENT },
}

export function withHint(error: unknown, name: string): unknown {
  if (!(error instanceof PleachError)) return error

  const { code, message, details, next, cause } = error
  const hint = HINTS[name]?.[code]
  return hint ? new PleachError(code, `${message} ${hint}`, { details, next, cause }) : error
}
