import * as z from 'zod'
import { field, parametersOf, parseDuration, readArguments } from '../../../../domain/core/index.js'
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
      parallel: z.int().min(1).max(100).default(1).describe('Turns at once, each in another topic'),
      drain: field.flag('Stop when nothing is left').default(false),
      timeout: duration('End a program that takes longer', '30m', 100),
      lease: duration("How soon a dead worker's turn runs again", '15s', 1000),
      max_chars: field.maxChars(),
    }),
  ),
}

export const workerSubcommand: Subcommand = {
  words: 'work',
  positionals: { program: '-- COMMAND…' },
  summary: 'Make a program an agent: a turn on its input, the reply on its output',
  examples: [
    'work --as reviewer -- claude -p',
    'work --as builder --parallel 3 --drain -- codex exec',
  ],
  get flags() {
    return parametersOf(workerFlags).properties
  },
  async run({ program, ...flags }, terminal) {
    const { parallel, drain, timeout, lease, max_chars } = readArguments(workerFlags, flags)
    const command = [program].flat().map(String)
    const log = (line: string) => terminal.err.text(line)
    const report = await terminal.host.work(terminal.target, {
      command,
      parallel,
      drain,
      timeoutMs: timeout,
      leaseMs: lease,
      maxChars: max_chars,
      log,
    })
    terminal.print(
      report,
      ({ done, failed, lost }) => `Turns: ${done} done, ${failed} failed, ${lost} lost.`,
    )
  },
}
