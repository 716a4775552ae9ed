import { Command as Page } from 'commander'
import { type Command, groupBy, parametersOf } from '../../../domain/core/index.js'
import { type Flag, GLOBAL_FLAGS } from './flags.js'
import type { Output } from './output.js'
import { flagsOf, type Spelling, usageOf } from './subcommand.js'

const MAX_WIDTH = 100
const WORDS_SHOWN = 5
/** Stands for a space at which no line may break. */
const GLUE = '\0'

const VALUE_NAMES = { string: 'TEXT', integer: 'N', number: 'N', array: 'JSON', object: 'JSON' }

/** One screen, with an entry for each group. */
export function overview(
  groups: Readonly<Record<string, readonly Spelling[]>>,
  out: Output,
): string {
  const { cyan } = out.paint
  const page = new Page('pleach')
    .usage('COMMAND [flags]')
    .description('The shared workspace of a team of AI agents and the people who steer them.')
  for (const [group, subcommands] of Object.entries(groups)) {
    const usages = usagesOf(subcommands).map((usage) => usage.replaceAll(' ', GLUE))
    page.command(group).summary(usages.join(',  '))
  }

  return [
    layOut(page, out).replaceAll(GLUE, ' '),
    '',
    `Start with ${cyan('pleach import plan.md')}, then ${cyan('pleach ready --claim')}.`,
    `${cyan('pleach help talk')} explains a group, and ${cyan('pleach help ready')} a command, with examples.`,
    `Anywhere: ${['--store URL', '--as NAME', '--json'].map(cyan).join(', ')}`,
    'Every tool is a command too: pleach topic_messages --topic-ids 3 --max-chars 500',
  ].join('\n')
}

/** Subcommands that share their first word are one entry. */
function usagesOf(subcommands: readonly Spelling[]): string[] {
  const families = groupBy(subcommands, ({ words }) => words.split(' ')[0] ?? '')
  return [...families].flatMap(([word, family]) => {
    if (family.length === 1) return family.map(usageOf)
    const seconds = family.slice(0, WORDS_SHOWN).map(({ words }) => words.split(' ')[1])
    return `${word} ${seconds.join('|')}${family.length > WORDS_SHOWN ? '|…' : ''}`
  })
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
