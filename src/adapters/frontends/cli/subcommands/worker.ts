import * as z from 'zod'
import {
  counted,
  field,
  parametersOf,
  parseDuration,
  readArguments,
} from '../../../../domain/core/index.js'
import { PleachError } from '../../../../ports/index.js'
import { usageText } from '../../kit/usage-text.js'
import { HEADLESS_NAMES, type WorkerReport } from '../../kit/worker-terms.js'
import type { Subcommand } from '../terminal.js'

const DAY_MS = 86_400_000

function duration(
  description: string,
  usual: string,
  least: number,
): z.ZodType<number, string | undefined> {
  const read = (value: unknown) => {
    const milliseconds = parseDuration(String(value).replace(/^[\d.]+$/, '$&s')) ?? 0
    return milliseconds >= least && milliseconds <= DAY_MS ? milliseconds : undefined
  }
  return field
    .parsed<number, string>(`must be a time from ${least}ms to 1d, such as ${usual}`, read)
    .meta({ type: 'string' })
    .prefault(usual)
    .describe(description)
}

const workerFlags = {
  name: 'pleach work',
  input: z.lazy(() =>
    z.object({
      agent: z
        .enum(HEADLESS_NAMES)
        .optional()
        .describe('A coding client to start. What follows -- is passed on to it'),
      parallel: z.int().min(1).max(100).default(1).describe('Turns at once, each in another topic'),
      drain: field.flag('Stop when nothing is left').default(false),
      timeout: duration('End a program that takes longer', '30m', 100),
      lease: duration("How soon a dead worker's turn runs again", '15s', 1000),
      verbose: field.flag('Log what the agent says and does').default(false),
      max_chars: field.maxChars(),
    }),
  ),
}

export const workerSubcommand: Subcommand = {
  words: 'work',
  positionals: { program: '[-- COMMAND…]' },
  summary: 'Have a coding client, or any program, answer the messages that @mention an agent',
  examples: [
    'work --agent claude',
    'work --agent codex --as builder --parallel 3 --drain',
    'work --agent claude -- --model opus',
    'work --as echo -- cat',
  ],
  get flags() {
    return parametersOf(workerFlags).properties
  },
  async run({ program, ...flags }, terminal) {
    const {
      agent: client,
      parallel,
      drain,
      verbose,
      timeout,
      lease,
      max_chars,
    } = readArguments(workerFlags, flags)
    const words = [program ?? []].flat().map(String)
    if (client === undefined && words.length === 0) {
      throw new PleachError(
        'invalid',
        '-- COMMAND… is missing. Give a program after --, or a coding client with --agent.',
      )
    }
    const log = (line: string) => terminal.err.text(line)
    const report = await terminal.host.work(terminal.target, {
      agent: client ? { client, args: words } : { command: words },
      verbose,
      parallel,
      drain,
      timeoutMs: timeout,
      leaseMs: lease,
      maxChars: max_chars,
      log,
    })
    terminal.print(report, reportText)
  },
}

function reportText({ done, failed, lost, denied, usage }: WorkerReport): string {
  return [
    `Turns: ${done} done, ${failed} failed, ${lost} lost.`,
    ...(denied ? [`Denied: ${counted(denied, 'call')}.`] : []),
    ...(usage ? [usageText(usage)] : []),
  ].join(' ')
}
