import { type Spelling, usageOf } from '../src/adapters/frontends/cli/subcommand.js'
import { SUBCOMMANDS } from '../src/adapters/frontends/cli/subcommands/index.js'
import { groupBy } from '../src/domain/core/collections.js'
import { type Command, isReadOnly, needsApproval } from '../src/domain/core/commands/command.js'
import { LIMITS, RANGES } from '../src/domain/core/commands/limits.js'
import { parametersOf } from '../src/domain/core/commands/parameters.js'
import { formatNumber } from '../src/domain/core/text/words.js'
import { COMMANDS } from '../src/domain/workspace/catalog.js'

const REACH = {
  listed: 'A listed tool.',
  unlisted: 'A tool, through `meta_tool`.',
  direct: 'Not a tool.',
  local: 'For the server itself.',
  person: 'For people only; never a tool.',
}

const GROWS_WITH = { workspace: 'The workspace', target: 'What it works on' }

const RANGE_NAMES: Record<keyof typeof RANGES, string> = {
  maxChars: '`max_chars`',
  pageRows: '`limit`',
  waitSeconds: '`wait`, in seconds',
}

/** The text of `docs/commands.md`. */
export function commandReference(): string {
  const commands: readonly Command[] = COMMANDS
  const ranges = Object.entries(RANGES).map(([key, { least, usual, most }]) => [
    Object.entries(RANGE_NAMES).find(([name]) => name === key)?.[1] ?? key,
    ...[least, usual, most].map(formatNumber),
  ])

  return `${[
    '# Commands',
    '<!-- Generated from the registry by `npm run docs`. Edit the commands, not this page. -->',
    'Each command has the same name, arguments and answers in every front end. [Calls](calls.md) says how arguments are read and how refusals look.',
    commands.map(({ name }) => `[\`${name}\`](#${name.toLowerCase()})`).join(' · '),
    '## Subcommands',
    table(['In a terminal', 'Does'], SUBCOMMANDS.map(subcommandRow)),
    '## Limits',
    'Input over a limit is refused as `too_large`. A turn or run over one [is not started](dispatch.md#chains).',
    table(
      ['At most', 'Of'],
      Object.values(LIMITS).map(({ max, of }) => [formatNumber(max), of]),
    ),
    'These are brought into range instead.',
    table(['Argument', 'Least', 'Default', 'Most'], ranges),
    '## What grows',
    'What a call asks of the store follows its arguments and its answer, for every caller. These are the exceptions, besides backup, restore and the timed work that is due.',
    table(['Command', 'Grows with', 'Why'], growthRows(commands)),
    ...commands.flatMap(section),
  ].join('\n\n')}\n`
}

function subcommandRow(subcommand: Spelling): string[] {
  return [`\`pleach ${usageOf(subcommand)}\``, subcommand.summary]
}

/** One row for all the commands that grow in the same way. */
function growthRows(commands: readonly Command[]): string[][] {
  const quoted = (words: readonly string[], joint: string) =>
    words.map((word) => `\`${word}\``).join(joint)
  const all = commands.flatMap(({ name, grows = [] }) =>
    grows.map((growth) => ({ name, ...growth })),
  )

  return [...groupBy(all, ({ name: _, ...growth }) => JSON.stringify(growth)).values()].flatMap(
    (same) =>
      same.slice(0, 1).map(({ with: extent, given, narrowedBy, forGuests, why }) => [
        [
          quoted(
            same.map(({ name }) => name),
            ', ',
          ),
          given && `with ${quoted(given, ' or ')}`,
          forGuests && 'for a guest',
        ]
          .filter(Boolean)
          .join(' '),
        `${GROWS_WITH[extent]}${narrowedBy ? `, or what ${quoted(narrowedBy, ' or ')} names` : ''}`,
        why,
      ]),
  )
}

function section(command: Command): string[] {
  const { properties, required = [] } = parametersOf(command)
  const rows = Object.entries(properties).map(([key, parameter]) => [
    `\`${key}\``,
    parameter.enum?.map((choice) => `\`${choice}\``).join(', ') ?? parameter.type,
    required.includes(key)
      ? 'required'
      : parameter.default === undefined
        ? ''
        : `\`${JSON.stringify(parameter.default)}\``,
    parameter.description ?? '',
  ])
  const facts = [
    REACH[command.reach ?? 'listed'],
    isReadOnly(command) && !command.destructive && 'Changes nothing.',
    needsApproval(command) && 'Needs [approval](access.md#approvals) when an agent calls it.',
  ].filter(Boolean)

  return [
    `## ${command.name}`,
    command.description,
    `_${facts.join(' ')}_`,
    ...(rows.length > 0 ? [table(['Argument', 'Type', 'Default', 'Meaning'], rows)] : []),
  ]
}

function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]) =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`
  return [head, head.map(() => '---'), ...rows].map(line).join('\n')
}
