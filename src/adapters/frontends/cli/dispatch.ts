import { type Command, LIMITS, nearest, quoted, VERSION } from '../../../domain/core/index.js'
import { PleachError } from '../../../ports/index.js'
import { COMPLETE, completions } from './completion.js'
import { familyOf, findSubcommand, wordPlaces } from './find-subcommand.js'
import { GLOBAL_FLAGS, parseFlags } from './flags.js'
import { listHelp, overview, subcommandHelp } from './help.js'
import { hintForMissing, ourWordsFor, withHint } from './hints.js'
import { readText, STDIN } from './input.js'
import { type Args, flagsOf, isOn, textOf, usageOf } from './subcommand.js'
import { GROUPS, SUBCOMMANDS } from './subcommands/index.js'
import { sayHowToStart } from './sync/start-hint.js'
import type { Subcommand, Terminal } from './terminal.js'

/** Finds the subcommand that the words name, reads its arguments and runs it. */
export async function dispatch(argv: readonly string[], terminal: Terminal): Promise<void> {
  const { out, host } = terminal
  if (argv[0] === COMPLETE)
    return completions(argv.slice(1), SUBCOMMANDS, host.commands).forEach((line) => out.raw(line))

  const places = wordPlaces(argv)
  const words = places.map((at) => argv[at] ?? '')
  const [first, second] = words

  if (first === 'help') return dispatch([...argv.toSpliced(places[0] ?? 0, 1), '--help'], terminal)
  if (first === undefined) {
    if (argv.includes('--version') || argv.includes('-v')) return out.text(VERSION)
    parseFlags(argv, GLOBAL_FLAGS, 'pleach')
    return out.raw(overview(GROUPS, out))
  }

  const subcommand = findSubcommand(words, SUBCOMMANDS, host.commands)
  if (!subcommand) {
    const family = familyOf(first, SUBCOMMANDS)
    if (family.length > 0 && second === undefined) return out.raw(listHelp(family, out))
    const [, group] =
      Object.entries(GROUPS).find(([name]) => name.toLowerCase() === first.toLowerCase()) ?? []
    if (group && argv.includes('--help')) return out.raw(listHelp(group, out))
    throw unknownSubcommand(family.length > 0 ? `${first} ${second}` : first, terminal)
  }

  const taken = places.slice(0, subcommand.words.split(' ').length)
  const rest = argv.filter((_, at) => !taken.includes(at))
  const { store, as, profile, json, help, project, skills_dir, drafts, ...args } = readCommandLine(
    subcommand,
    rest,
    host.commands,
  )
  if (isOn(help)) return out.raw(subcommandHelp(subcommand, host.commands, out))

  terminal.isJson = isOn(json)
  // An unset shell variable must not make an agent's call the owner's.
  if (as === '') throw new PleachError('invalid', '--as is empty. Name an actor, or leave it out.')
  if (drafts !== undefined && drafts !== 'folder' && drafts !== 'store')
    throw new PleachError('invalid', '--drafts must be folder or store.')
  terminal.skills = { skillsDirs: [skills_dir].flat().flatMap((dir) => textOf(dir) ?? []), drafts }
  if (store !== undefined && profile !== undefined)
    throw new PleachError('invalid', 'Give --store or --profile, not both.')
  terminal.given = {
    store: textOf(store),
    profile: textOf(profile),
    as: textOf(as),
    project: textOf(project),
  }
  const all = { ...(await withStdin(args)), ...subcommand.fixed }
  try {
    await (subcommand.run?.(all, terminal) ?? terminal.answer(subcommand.command ?? '', all))
  } catch (error) {
    if (error instanceof PleachError && error.code === 'not_found')
      await sayHowToStart(subcommand, terminal).catch(() => undefined)
    throw withHint(error, textOf(all.tool_name) ?? subcommand.words)
  }
  await sayHowToStart(subcommand, terminal)
}

function unknownSubcommand(words: string, { host }: Terminal): PleachError {
  const near =
    ourWordsFor(words) ??
    nearest(words, [
      ...SUBCOMMANDS.map((subcommand) => subcommand.words),
      ...host.commands.map(({ name }) => name),
    ])
  const hint = near ? ` Did you mean ${near}?` : ''
  return new PleachError(
    'invalid',
    `There is no command ${quoted(words)}.${hint} See pleach --help.`,
  )
}

/** The arguments in what follows a subcommand's words. */
export function readCommandLine(
  subcommand: Subcommand,
  argv: readonly string[],
  commands: readonly Command[],
): Args {
  const flags = [...flagsOf(subcommand, commands), ...GLOBAL_FLAGS]
  const { values, positionals } = parseFlags(argv, flags, ownerOf(subcommand))

  const args: Args = { ...values }
  if (isOn(args.help)) return args

  const usage = `Usage: pleach ${usageOf(subcommand)}`
  const slots = Object.entries(subcommand.positionals ?? {})
  for (const [key, label] of slots.filter(([slot]) => !(slot in values))) {
    if (positionals.length > 0)
      args[key] =
        label.includes('-- ') || label.includes('FILE…')
          ? positionals.splice(0)
          : label.includes('…')
            ? joinWords(positionals.splice(0), label)
            : positionals.shift()
    else if (!label.startsWith('[')) {
      throw new PleachError('invalid', `${label} is missing.${hintForMissing(label)} ${usage}`)
    }
  }
  if (positionals[0] === undefined) return args
  throw new PleachError(
    'invalid',
    `${quoted(positionals[0])} is one argument too many; put a text in quotes. ${usage}`,
  )
}

/** How a refusal of an unknown flag names the subcommand, before it lists those that it takes. */
function ownerOf({ words, positionals = {} }: Subcommand): string {
  const runsProgram = Object.values(positionals).some((label) => label.includes('-- '))
  return runsProgram ? `A program's own flags go after --. pleach ${words}` : `pleach ${words}`
}

/** Ids may be typed with spaces between them, or commas, or both. */
function joinWords(words: readonly string[], label: string): string {
  const text = words.join(' ')
  return label.startsWith('WORDS') ? text : text.trim().replace(/\s*,\s*|\s+/g, ',')
}

/** A `-` stands for standard input. A subcommand reads its `file` itself. */
async function withStdin(args: Args): Promise<Args> {
  const keys = Object.keys(args).filter((key) => args[key] === STDIN)
  if (
    Object.entries(args)
      .flatMap(([key, value]) => (key === 'program' ? [] : value))
      .filter((value) => value === STDIN).length > 1
  )
    throw new PleachError('invalid', 'Only one argument can come from standard input.')

  const [key] = keys
  return key === undefined || key === 'file'
    ? args
    : { ...args, [key]: await readText(STDIN, LIMITS.request) }
}
