import { type Command, groupBy, type Parameter, parametersOf } from '../../../domain/core/index.js'
import { type Flags, GLOBAL_FLAGS } from './flags.js'
import type { Output, Paint } from './output.js'
import { aliasesOf, flagsOf, shownName, type Spelling, usageOf } from './subcommand.js'
import { columns, wrap } from './views/layout.js'

const SCREEN = 100
const LABEL = 9
const CELL = 18
/** A family of more forms goes on in another row. */
const WORDS_IN_ROW = 8

const VALUE_NAMES = {
  string: 'TEXT',
  integer: 'N',
  number: 'N',
  array: 'JSON',
  object: 'JSON',
  boolean: '',
}

/** One screen: a grid of each group's forms, in which those that share their first word are one. */
export function overview(
  groups: Readonly<Record<string, readonly Spelling[]>>,
  paint: Paint,
): string {
  const rows = Object.entries(groups).flatMap(([group, subcommands]) =>
    grid(usagesOf(subcommands)).map((cells, at) => {
      const label = at === 0 ? group : ''
      const painted = cells.map((cell) => cell.replace(/^\S+( [a-z]\S*)?/, paint.cyan))
      return `${paint.bold(label)}${' '.repeat(LABEL - label.length)}${painted.join('')}`.trimEnd()
    }),
  )
  return [
    `${paint.bold('pleach')}: the shared workspace of a team of AI agents and the people who steer them`,
    '',
    ...rows,
    '',
    `Start with ${paint.cyan('pleach import plan.md')}, then ${paint.cyan('pleach ready --claim')}.`,
    `${paint.cyan('pleach help talk')} explains a group, and ${paint.cyan('pleach help ready')} a command, with examples.`,
    `Anywhere: ${['--store URL', '--as NAME', '--json'].map(paint.cyan).join(', ')}`,
    'Every tool is a command too: pleach topic_messages --topic-ids 3 --max-chars 500',
  ].join('\n')
}

function usagesOf(subcommands: readonly Spelling[]): string[] {
  return [...groupBy(subcommands, (subcommand) => subcommand.words.split(' ')[0] ?? '')].flatMap(
    ([word, family]) => {
      if (family.length === 1) return family.map(usageOf)
      const seconds = family.flatMap((subcommand) => subcommand.words.split(' ')[1] ?? [])
      return Array.from(
        { length: Math.ceil(seconds.length / WORDS_IN_ROW) },
        (_, row) =>
          `${word} ${seconds.slice(row * WORDS_IN_ROW, (row + 1) * WORDS_IN_ROW).join('|')}`,
      )
    },
  )
}

/** Rows of padded cells. A long text takes as many columns as it needs. */
function grid(texts: readonly string[]): string[][] {
  const rows: string[][] = []
  for (const text of texts) {
    const cell = text.padEnd(Math.ceil((text.length + 2) / CELL) * CELL)
    const row = rows.at(-1)
    if (row && LABEL + row.join('').length + text.length <= SCREEN) row.push(cell)
    else rows.push([cell])
  }
  return rows
}

export function familyHelp(subcommands: readonly Spelling[], paint: Paint): string {
  const table = columns(
    subcommands.map((subcommand) => [`pleach ${usageOf(subcommand)}`, subcommand.summary]),
    paint.cyan,
  )
  return [table.join('\n'), ...subcommands.flatMap((subcommand) => subcommand.footnote ?? [])].join(
    '\n\n',
  )
}

export function subcommandHelp(
  subcommand: Spelling,
  commands: readonly Command[],
  output: Output,
): string {
  const { paint } = output
  const width = Math.min(output.width, SCREEN)
  const command = commands.find(({ name }) => name === subcommand.command)
  const isOwnName = command !== undefined && subcommand.words === command.name
  const flags = flagsOf(subcommand, commands)
  const required = isOwnName ? parametersOf(command).required : []
  const section = (title: string, lines: readonly string[]) =>
    lines.length > 0 ? ['', paint.bold(title), ...lines.map((line) => `  ${line}`)] : []

  return [
    `${paint.bold('Usage:')} pleach ${usageOf(subcommand)} [flags]`,
    '',
    ...wrap(
      subcommand.description ?? (isOwnName ? command.description : `${subcommand.summary}.`),
      width,
    ),
    ...section(
      'Examples',
      (subcommand.examples ?? []).map((example) => `pleach ${example}`),
    ),
    ...section('Flags', flagLines(flags, aliasesOf(subcommand, flags), required, paint, width)),
    ...section('Anywhere', flagLines(GLOBAL_FLAGS, {}, [], paint, width)),
  ].join('\n')
}

function flagLines(
  flags: Flags,
  aliases: Record<string, string>,
  required: readonly string[] = [],
  paint: Paint,
  width: number,
): string[] {
  const rows = Object.entries(flags).map(([key, flag]) => {
    const notes = [
      required.includes(key) && 'required',
      flag.default && `default ${JSON.stringify(flag.default)}`,
    ].filter(Boolean)
    const note = notes.length > 0 ? ` (${notes.join(', ')})` : ''
    return [
      `${shownName(key, aliases)} ${valueName(key, flag)}`.trimEnd(),
      `${flag.description ?? ''}${note}`,
    ] as const
  })
  const room = Math.max(30, width - 4 - Math.max(0, ...rows.map(([name]) => name.length)))
  return columns(
    rows.flatMap(([name, text]) =>
      wrap(text, room).map((line, at) => [at === 0 ? name : '', line] as const),
    ),
    paint.cyan,
  )
}

function valueName(key: string, flag: Parameter): string {
  if (flag.enum) return flag.enum.length <= 3 ? flag.enum.join('|') : key.toUpperCase()
  if (key === 'image') return 'FILE'
  if (key === 'under') return 'ID'
  if (flag.items?.type === 'string') return 'TEXT'
  return /(^|_)ids?$/.test(key) ? key.replace(/.*_/, '').toUpperCase() : VALUE_NAMES[flag.type]
}
