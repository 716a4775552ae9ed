import { type Command, parametersOf, summaryOf } from '../../../domain/core/index.js'
import { findFlag, flagName, GLOBAL_FLAGS } from './flags.js'
import { STDIN } from './input.js'
import { textOf } from './subcommand.js'
import { argumentsFromJson } from './subcommands/tools.js'
import type { Subcommand } from './terminal.js'

/** Where the first words are, which may have flags for every command before and between them. */
export function wordPlaces(argv: readonly string[]): number[] {
  const places: number[] = []
  for (let at = 0; at < argv.length && places.length < 2 && argv[at] !== '--'; at++) {
    if (findFlag(GLOBAL_FLAGS, argv[at])?.required) at++
    else if (!argv[at]?.startsWith('-')) places.push(at)
  }
  return places
}

/** Not left to commander, which would need every subcommand built at each start. */
export function findSubcommand(
  [first = '', second]: readonly string[],
  subcommands: readonly Subcommand[],
  commands: readonly Command[],
): Subcommand | undefined {
  const command = commands.find(({ name }) => flagName(name) === flagName(first))
  return (
    subcommands.find(({ words }) => words === `${first} ${second}`) ??
    subcommands.find(({ words }) => words === first) ??
    (command && ownSubcommand(command))
  )
}

/** The subcommands of two words that start with this one. */
export function familyOf(first: string, subcommands: readonly Subcommand[]): Subcommand[] {
  return subcommands.filter(({ words }) => words.startsWith(`${first} `))
}

/** A command under its own name. It also takes JSON, so that a `More:` line can be pasted. */
function ownSubcommand(command: Command): Subcommand {
  return {
    words: command.name,
    positionals: { 'JSON arguments': '[JSON]' },
    summary: summaryOf(command),
    command: command.name,
    get examples() {
      return [leastCall(command)]
    },
    run: ({ 'JSON arguments': json, ...flags }, terminal) =>
      terminal.answer(command.name, { ...argumentsFromJson(textOf(json)), ...flags }),
  }
}

function leastCall(command: Command): string {
  const { properties, required = [] } = parametersOf(command)
  const flags = required.map((key) => {
    // An example pipes a secret in, to keep it out of the shell's history.
    if (command.secrets?.includes(key)) return `--${flagName(key)} ${STDIN}`
    const sample = /(^|_)ids?$/.test(key) ? '3' : key.toUpperCase()
    return `--${flagName(key)} ${properties[key]?.enum?.[0] ?? sample}`
  })
  return [command.name, ...flags].join(' ')
}
