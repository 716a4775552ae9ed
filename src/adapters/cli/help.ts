import type { Command } from '../../domain/commands/command.js'
import { type Parameter, parametersOf } from '../../domain/commands/parameters.js'
import { groupBy } from '../../domain/storage/collections.js'
import { flagName, type Flags, GLOBAL_FLAGS } from './flags.js'
import { aliasesOf, flagsOf, type Spelling, usageOf } from './form.js'
import type { Paint } from './output.js'

const VALUE_NAMES = {
  string: 'TEXT',
  integer: 'N',
  number: 'N',
  array: 'JSON',
  object: 'JSON',
  boolean: '',
}

export function columns(
  rows: readonly (readonly [string, string])[],
  paint = (text: string) => text,
): string[] {
  const width = Math.max(0, ...rows.map(([left]) => left.length))
  return rows.map(([left, right]) =>
    `${paint(left)}${' '.repeat(width - left.length + 2)}${right}`.trimEnd(),
  )
}

/** One screen: forms that share their first word share a line. */
export function overview(
  groups: Readonly<Record<string, readonly Spelling[]>>,
  paint: Paint,
): string {
  const rows = Object.entries(groups).flatMap(([group, forms]) =>
    [...groupBy(forms, (form) => form.words.split(' ')[0] ?? '')].map(
      ([word, [first, ...others]], at) => {
        const rest = [first, ...others].map((form) => form?.words.split(' ')[1])
        const row =
          first && others.length === 0
            ? ([usageOf(first), first.summary] as const)
            : ([`${word} …`, rest.join(', ')] as const)
        return { group: at === 0 ? group : '', row }
      },
    ),
  )
  const lines = columns(
    rows.map(({ row }) => row),
    paint.cyan,
  )
  return [
    `${paint.bold('pleach')}: the shared workspace of a team of AI agents and the people who steer them`,
    '',
    ...rows.map(
      ({ group }, at) => `${paint.bold(group)}${' '.repeat(8 - group.length)}${lines[at]}`,
    ),
    '',
    `Anywhere: ${['--store URL', '--as NAME', '--json'].map(paint.cyan).join(', ')}. ${paint.cyan('pleach COMMAND --help')} says more.`,
    'Every tool is a command too: pleach topic_messages --topic-ids 3 --max-chars 500',
  ].join('\n')
}

export function familyHelp(forms: readonly Spelling[], paint: Paint): string {
  return columns(
    forms.map((form) => [`pleach ${usageOf(form)}`, form.summary]),
    paint.cyan,
  ).join('\n')
}

export function formHelp(form: Spelling, commands: readonly Command[], paint: Paint): string {
  const command = commands.find(({ name }) => name === form.command)
  const isOwnName = command !== undefined && form.words === command.name
  const flags = flagsOf(form, commands)
  const required = isOwnName ? parametersOf(command).required : []
  const section = (title: string, lines: readonly string[]) =>
    lines.length > 0 ? ['', paint.bold(title), ...lines.map((line) => `  ${line}`)] : []

  return [
    `${paint.bold('Usage:')} pleach ${usageOf(form)} [flags]`,
    '',
    isOwnName ? command.description : `${form.summary}.`,
    ...section('Flags', flagLines(flags, aliasesOf(form, flags), required, paint)),
    ...section('Anywhere', flagLines(GLOBAL_FLAGS, {}, [], paint)),
    ...section(
      'Examples',
      (form.examples ?? []).map((example) => `pleach ${example}`),
    ),
  ].join('\n')
}

function flagLines(
  flags: Flags,
  aliases: Record<string, string>,
  required: readonly string[] = [],
  paint: Paint,
): string[] {
  const rows = Object.entries(flags).map(([key, flag]) => {
    const name = Object.keys(aliases).find((alias) => aliases[alias] === key) ?? key
    const notes = [
      required.includes(key) && 'required',
      flag.default && `default ${JSON.stringify(flag.default)}`,
    ].filter(Boolean)
    const note = notes.length > 0 ? ` (${notes.join(', ')})` : ''
    return [
      `--${flagName(name)} ${valueName(key, flag)}`.trimEnd(),
      `${flag.description ?? ''}${note}`,
    ] as const
  })
  return columns(rows, paint.cyan)
}

function valueName(key: string, flag: Parameter): string {
  if (flag.enum) return flag.enum.length <= 3 ? flag.enum.join('|') : key.toUpperCase()
  if (flag.items?.type === 'string') return 'TEXT'
  return /(^|_)ids?$/.test(key) ? key.replace(/.*_/, '').toUpperCase() : VALUE_NAMES[flag.type]
}
