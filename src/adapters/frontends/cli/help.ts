import { Command as Page } from 'commander'
import { type Command, parametersOf, unique } from '../../../domain/core/index.js'
import { type Flag, GLOBAL_FLAGS } from './flags.js'
import type { Output } from './output.js'
import { flagsOf, type Spelling, usageOf } from './subcommand.js'

const MAX_WIDTH = 100

const VALUE_NAMES = { string: 'TEXT', integer: 'N', number: 'N', array: 'JSON', object: 'JSON' }

/** The daily dozen, in the order of a day's work. */
const DAILY: Readonly<Record<string, string>> = {
  'import FILE': 'Turn a Markdown plan or a tracker into tasks',
  'sync [FILE…]': "Keep a plan's file and its tasks in step",
  'tree [ID]': 'See the tasks, their progress and their cost',
  'add TEXT': 'Add a task',
  ready: 'See what nothing blocks; --claim takes the next',
  'done ID': 'Complete a task',
  'work --ready': 'Have agents do the ready tasks, and land their work on a branch',
  open: 'Watch and steer it all in a browser',
  waiting: 'See what waits for you',
  'review [ID]': "Approve an agent's work, or send it back",
  'answer ID TEXT': "Answer an agent's question",
  log: 'See what happened since you last looked',
}

/** One screen: the daily subcommands, and then the first word of all, by group. */
export function overview(
  groups: Readonly<Record<string, readonly Spelling[]>>,
  out: Output,
): string {
  const { cyan } = out.paint
  const page = new Page('pleach')
    .usage('COMMAND [flags]')
    .description('The shared workspace of a team of AI agents and the people who steer them.')
  page.commandsGroup('Every day:')
  for (const [usage, summary] of Object.entries(DAILY))
    page.addCommand(new Page(usage).summary(summary))
  page.commandsGroup('All commands, by group:')
  for (const [group, subcommands] of Object.entries(groups)) {
    const firstWords = unique(subcommands.flatMap(({ words }) => words.split(' ', 1)))
    page.addCommand(new Page(group).summary(firstWords.join(', ')))
  }

  return [
    layOut(page, out),
    '',
    `${cyan('pleach help talk')} explains a group, and ${cyan('pleach help ready')} a command, with examples.`,
    `Anywhere: ${['--store URL', '--as NAME', '--json'].map(cyan).join(', ')}`,
    'Every tool is a command too: pleach topic_messages --topic-ids 3 --max-chars 500',
  ].join('\n')
}

export function listHelp(subcommands: readonly Spelling[], out: Output): string {
  const page = new Page('pleach').usage('COMMAND [flags]')
  for (const one of subcommands) page.addCommand(new Page(usageOf(one)).summary(one.summary))
  return [layOut(page, out), ...subcommands.flatMap(({ footnote }) => footnote ?? [])].join('\n\n')
}

export function subcommandHelp(
  subcommand: Spelling,
  commands: readonly Command[],
  out: Output,
): string {
  const { words, summary, description, examples = [] } = subcommand
  const tool = commands.find(({ name }) => name === words && name === subcommand.command)
  const page = new Page(`pleach ${usageOf(subcommand)}`)
    .usage('[flags]')
    .description(description ?? tool?.description ?? `${summary}.`)

  page.optionsGroup('Flags:')
  for (const flag of flagsOf(subcommand, commands)) {
    const { default: usual } = flag.parameter
    if (usual) flag.default(usual)
    if (tool && parametersOf(tool).required?.includes(flag.key)) flag.description += ' (required)'
    page.addOption(flag)
  }
  page.optionsGroup('Anywhere:')
  for (const flag of GLOBAL_FLAGS) page.addOption(flag)

  const lines = examples.map((example) => `  pleach ${example}`)
  return [layOut(page, out), '', out.paint.bold('Examples:'), ...lines].join('\n')
}

function layOut(page: Page, { paint, width }: Output): string {
  return page
    .helpOption(false)
    .helpCommand(false)
    .configureOutput({ getOutHasColors: () => true })
    .configureHelp({
      helpWidth: Math.min(width, MAX_WIDTH),
      optionTerm: (flag: Flag) => flag.flags.replace('<value>', valueName(flag)),
      styleTitle: paint.bold,
      styleOptionTerm: paint.cyan,
      styleSubcommandTerm: paint.cyan,
    })
    .helpInformation()
    .trimEnd()
}

function valueName({ key, parameter: { type, items }, argChoices }: Flag): string {
  if (type === 'boolean') return ''
  if (argChoices) return key.toUpperCase()
  if (key === 'image') return 'FILE'
  if (key === 'under') return 'ID'
  if (items?.type === 'string') return 'TEXT'
  return /(^|_)ids?$/.test(key) ? key.replace(/.*_/, '').toUpperCase() : VALUE_NAMES[type]
}
