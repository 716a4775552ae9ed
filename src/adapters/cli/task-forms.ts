import * as z from 'zod'
import { readArguments } from '../../domain/commands/arguments.js'
import * as field from '../../domain/commands/fields.js'
import { parametersOf } from '../../domain/commands/parameters.js'
import type { Form } from './session.js'

const DAY_MS = 86_400_000

function duration(
  description: string,
  usual: string,
  least: number,
): z.ZodType<number, string | undefined> {
  const read = (value: unknown) => {
    const milliseconds = field.parseDuration(String(value).replace(/^[\d.]+$/, '$&s')) ?? 0
    return milliseconds >= least && milliseconds <= DAY_MS ? milliseconds : undefined
  }
  return field
    .parsed<number, string>(`must be a time from ${least}ms to 1d, such as ${usual}`, read)
    .meta({ type: 'string' })
    .prefault(usual)
    .describe(description)
}

const workFlags = {
  name: 'pleach work',
  input: z.object({
    parallel: z.int().min(1).max(100).default(1).describe('Turns at once, each in another topic'),
    drain: field.flag('Stop when nothing is left').default(false),
    timeout: duration('End a program that takes longer', '30m', 100),
    lease: duration("How soon a dead worker's task runs again", '15s', 1000),
    max_chars: field.maxChars(),
  }),
}

export const taskForms: readonly Form[] = [
  {
    words: 'work',
    positionals: { program: '-- COMMAND…' },
    summary: 'Make a program an agent: a task on its input, the reply on its output',
    examples: [
      'work --as reviewer -- claude -p',
      'work --as builder --parallel 3 --drain -- codex exec',
    ],
    get flags() {
      return parametersOf(workFlags).properties
    },
    async run({ program, ...flags }, session) {
      const { parallel, drain, timeout, lease, max_chars } = readArguments(workFlags, flags)
      const command = [program].flat().map(String)
      const log = (line: string) => session.err.text(line)
      const report = await session.host.work(session.target, {
        command,
        parallel,
        drain,
        timeoutMs: timeout,
        leaseMs: lease,
        maxChars: max_chars,
        log,
      })
      session.print(
        report,
        ({ done, failed, lost }) => `Turns: ${done} done, ${failed} failed, ${lost} lost.`,
      )
    },
  },
  {
    words: 'tasks',
    positionals: { topic_id: '[TOPIC]' },
    summary: 'See what agents are doing, and what is queued',
    examples: ['tasks', 'tasks 12 --status all'],
    command: 'task_list',
  },
  {
    words: 'cancel',
    positionals: { task_id: '[TASK]' },
    summary: "Cancel an agent's task",
    examples: ['cancel 7', 'cancel --topic 12'],
    command: 'task_cancel',
  },
  {
    words: 'cron create',
    positionals: { topic_id: 'TOPIC', schedule: 'SCHEDULE', content: 'TEXT' },
    summary: 'Post a message on a schedule',
    examples: ['cron create 12 "0 9 * * 1-5" "What is blocked?" --timezone Europe/Berlin'],
    command: 'cron_create',
  },
  {
    words: 'cron list',
    positionals: { topic_id: '[TOPIC]' },
    summary: 'List the cron jobs',
    examples: ['cron list'],
    command: 'cron_list',
  },
  {
    words: 'cron cancel',
    positionals: { id: 'JOB' },
    summary: 'Cancel a cron job',
    examples: ['cron cancel 1'],
    command: 'cron_cancel',
  },
  {
    words: 'trigger set',
    positionals: { creative_id: 'ID', agent: 'AGENT', prompt: '[PROMPT]' },
    summary: 'Hand whatever is put under a Creative to an agent',
    examples: ['trigger set 3 fixer "Fix it, then complete it" --max-rounds 3'],
    command: 'trigger_set',
  },
  {
    words: 'trigger clear',
    positionals: { creative_id: 'ID' },
    summary: 'Remove a Drop Trigger',
    examples: ['trigger clear 3'],
    command: 'trigger_clear',
  },
]
