import { isRecord } from '../../../domain/core/index.js'
import type { NextStep } from '../../../ports/index.js'
import { shellQuote } from '../kit/shell-quote.js'
import { flagName } from './flags.js'
import type { Spelling } from './subcommand.js'

/** A step as a command to paste, with a short subcommand where one says the same. */
export function commandLine(
  step: NextStep,
  subcommands: readonly Spelling[],
  extraFlags: readonly string[],
): string | undefined {
  if (step.tool === undefined) return undefined

  // An agent's steps go through meta_tool, which a terminal has no need of.
  const { action, tool_name: tool, arguments: inner } = step.arguments ?? {}
  if (step.tool === 'meta_tool' && action === 'run' && typeof tool === 'string' && isRecord(inner))
    return commandLine({ ...step, tool, arguments: inner }, subcommands, extraFlags)

  const args = Object.fromEntries(
    Object.entries(step.arguments ?? {}).filter(([, value]) => value !== undefined),
  )
  for (const subcommand of subcommands) {
    const spelled = subcommand.spell?.(step.tool, args)
    if (spelled) return line(subcommand.words, [...spelled.map(wordOf), ...extraFlags])
  }

  const subcommand = subcommands
    .filter(({ command, standsFor }) => step.tool === command || step.tool === standsFor)
    .filter((candidate) => saysTheSame(candidate, args))
    .sort((a, b) => Object.keys(b.fixed ?? {}).length - Object.keys(a.fixed ?? {}).length)[0]

  const positionals = Object.keys(subcommand?.positionals ?? {}).filter((key) => key in args)
  const flags = Object.entries(args)
    .filter(([key]) => !positionals.includes(key) && !(key in (subcommand?.fixed ?? {})))
    .flatMap(([key, value]) =>
      value === true ? [`--${flagName(key)}`] : [`--${flagName(key)}`, wordOf(value)],
    )

  const words = [...positionals.map((key) => wordOf(args[key])), ...flags, ...extraFlags]
  return line(subcommand?.words ?? step.tool, words)
}

function line(command: string, words: readonly string[]): string {
  return ['pleach', command, ...words.map(shellQuote)].join(' ')
}

function saysTheSame(subcommand: Spelling, args: Record<string, unknown>): boolean {
  const placed = { ...subcommand.fixed, ...subcommand.positionals }
  return (
    Object.entries(subcommand.fixed ?? {}).every(([key, value]) => args[key] === value) &&
    Object.entries(subcommand.positionals ?? {}).every(
      ([key, label]) => key in args || label.startsWith('['),
    ) &&
    !subcommand.omit?.some((key) => key in args) &&
    Object.keys(args).every((key) => key in placed || (subcommand.only?.includes(key) ?? true))
  )
}

function wordOf(value: unknown): string {
  if (typeof value === 'string') return value
  const isPlainList =
    Array.isArray(value) && value.length > 0 && value.every((item) => /^[\w-]+$/.test(String(item)))
  return isPlainList ? value.join(',') : JSON.stringify(value)
}
