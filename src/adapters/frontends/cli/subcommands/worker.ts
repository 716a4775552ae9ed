import * as z from 'zod'
import {
  counted,
  field,
  LIMITS,
  parametersOf,
  parseDuration,
  readArguments,
} from '../../../../domain/core/index.js'
import { PleachError } from '../../../../ports/index.js'
import type { PlanRequest } from '../../kit/plan-terms.js'
import { usageText } from '../../kit/usage-text.js'
import {
  type Agent,
  HEADLESS_NAMES,
  type HeadlessName,
  type WorkerReport,
} from '../../kit/worker-terms.js'
import { flagName } from '../flags.js'
import type { Args } from '../subcommand.js'
import type { Subcommand, Terminal } from '../terminal.js'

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
      ready: field.flag('Work on ready tasks, and land the results on a branch').default(false),
      parallel: z
        .int()
        .min(1)
        .max(100)
        .default(1)
        .describe('Tasks at once, or turns in different topics'),
      drain: field.flag('Stop when nothing can move without a person').default(false),
      timeout: duration('End a program that takes longer', '30m', 100),
      lease: duration("How soon a dead worker's work is taken over", '15s', 1000),
      verbose: field.flag('Log what the agent says and does').default(false),
      max_chars: field.maxChars().describe("Characters in the agent's prompt"),
    }),
  ),
}

const shellLine = (description: string) =>
  z.string().trim().min(1, 'must hold a command').optional().describe(description)

const name = (description: string) =>
  field.line(description).refine((text) => text !== '', 'must hold a name')

/** The flags that only `--ready` takes. */
const planFlags = {
  name: 'pleach work --ready',
  input: z.lazy(() =>
    z.object({
      setup: shellLine('A shell line that prepares each worktree'),
      check: shellLine('A shell line that all work has to pass'),
      review: name('person, none, a coding client or an agent').default('person'),
      rounds: z.int().min(1).max(100).default(3).describe('How often the agent may try a task'),
      into: name('The branch to land on, by default pleach/landed').optional(),
      remote: name('Land by a push to this remote').optional(),
      tick: field
        .flag("Tick a task's box in its tied file, in the commit that lands it")
        .optional(),
      under: field.id('Only tasks in this subtree').optional(),
      tags: field.nameList('Only tasks with any of these tags', LIMITS.tags).optional(),
      max_cost: z.number().min(0).optional().describe('Start no round beyond this many dollars'),
      max_attempts: z.int().min(0).optional().describe('Begin no more attempts than this'),
    }),
  ),
}

export const workerSubcommand: Subcommand = {
  words: 'work',
  positionals: { program: '[-- COMMAND…]' },
  summary: 'Have a coding client, or any program, work on ready tasks or answer @mentions',
  description:
    'With --ready it gives each ready task to the agent in a worktree of its own, checks the work, has it reviewed and lands it on a branch. ' +
    'Without, it answers the messages that @mention the agent.',
  examples: [
    'work --ready --agent claude --parallel 3 --setup "npm ci" --check "npm test"',
    'work --ready --review none --drain -- ./my-agent.sh',
    'work --agent claude',
    'work --agent codex --as builder --parallel 3 --drain',
    'work --agent claude -- --model opus',
    'work --as echo -- cat',
  ],
  get flags() {
    return { ...parametersOf(workerFlags).properties, ...parametersOf(planFlags).properties }
  },
  async run({ program, ...flags }, terminal) {
    const [forPlan, forAll] = splitFlags(flags)
    const { agent, ready, parallel, drain, verbose, timeout, lease, max_chars } = readArguments(
      workerFlags,
      forAll,
    )
    const [stray] = Object.keys(forPlan)
    if (!ready && stray !== undefined) {
      throw new PleachError(
        'invalid',
        `--${flagName(stray)} is for working on a plan. Add --ready, or leave it out to answer @mentions.`,
      )
    }

    const request = {
      agent: agentOf(agent, [program ?? []].flat().map(String)),
      verbose,
      parallel,
      drain,
      timeoutMs: timeout,
      leaseMs: lease,
      maxChars: max_chars,
    }
    if (ready) {
      const { workPlan } = await import('./work-plan.js')
      const { max_cost, max_attempts, tick, ...plan } = readArguments(planFlags, forPlan)
      return workPlan(terminal, {
        ...request,
        ...plan,
        ...(tick && { tick: await tiedRepository(terminal) }),
        maxCost: max_cost,
        maxAttempts: max_attempts,
      })
    }
    const log = (line: string) => terminal.err.text(line)
    terminal.print(await terminal.host.work(terminal.target, { ...request, log }), reportText)
  },
}

async function tiedRepository(terminal: Terminal): Promise<PlanRequest['tick']> {
  const { locateProject } = await import('../sync/project.js')
  return { repository: (await locateProject(terminal)).repository }
}

function splitFlags(flags: Args): [forPlan: Args, forAll: Args] {
  const { properties } = parametersOf(planFlags)
  const only = (isForPlan: boolean) =>
    Object.fromEntries(Object.entries(flags).filter(([key]) => key in properties === isForPlan))
  return [only(true), only(false)]
}

function agentOf(client: HeadlessName | undefined, words: readonly string[]): Agent {
  if (client) return { client, args: words }
  if (words.length > 0) return { command: words }
  throw new PleachError(
    'invalid',
    '-- COMMAND… is missing. Give a program after --, or a coding client with --agent.',
  )
}

function reportText({ done, failed, lost, denied, usage }: WorkerReport): string {
  return [
    `Turns: ${done} done, ${failed} failed, ${lost} lost.`,
    ...(denied ? [`Denied: ${counted(denied, 'call')}.`] : []),
    ...(usage ? [usageText(usage)] : []),
  ].join(' ')
}
