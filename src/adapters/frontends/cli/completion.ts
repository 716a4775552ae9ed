import { type Command, summaryOf } from '../../../domain/core/index.js'
import { PleachError } from '../../../ports/index.js'
import { familyOf, findSubcommand, wordPlaces } from './find-subcommand.js'
import { findFlag, flagName, GLOBAL_FLAGS } from './flags.js'
import { flagsOf, textOf } from './subcommand.js'
import type { Subcommand } from './terminal.js'

/** The hidden command that the scripts call with the words typed so far. */
export const COMPLETE = '__complete'

// Each script only asks the program, so it stays right when pleach is updated.
const SCRIPTS = new Map(
  Object.entries({
    bash: `_pleach() {
  local word rest
  COMPREPLY=()
  while IFS=$'\\t' read -r word rest; do
    COMPREPLY+=("$word")
  done < <(pleach ${COMPLETE} "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _pleach pleach`,
    zsh: `_pleach() {
  local -a found
  found=(\${(f)"$(pleach ${COMPLETE} "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  found=("\${(@)found/$'\\t'/:}")
  if (( $#found )); then _describe pleach found; else _files; fi
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _pleach pleach`,
    fish: `function __pleach_complete
  set -l current (commandline -ct)
  pleach ${COMPLETE} (commandline -opc)[2..] "$current" 2>/dev/null | string match -e ''
  or __fish_complete_path "$current"
end
complete -c pleach -f -a '(__pleach_complete)'`,
  }),
)

export const completionSubcommand: Subcommand = {
  words: 'completion',
  positionals: { shell: 'bash|zsh|fish' },
  summary: 'Print the script with which a shell completes commands and flags',
  examples: [
    'completion bash >> ~/.bashrc',
    'completion zsh >> ~/.zshrc',
    'completion fish > ~/.config/fish/completions/pleach.fish',
  ],
  async run({ shell }, { out }) {
    const script = SCRIPTS.get(textOf(shell) ?? '')
    if (!script) throw new PleachError('invalid', 'The shell must be bash, zsh or fish.')
    out.raw(script)
  },
}

type Choice = readonly [word: string, meaning?: string]

/** What the last word may become: a line for each, with its meaning after a tab. */
export function completions(
  argv: readonly string[],
  subcommands: readonly Subcommand[],
  commands: readonly Command[],
): string[] {
  const typed = flagName(argv.at(-1) ?? '')
  // Bash makes three words of `--order=asc`.
  const before = argv.slice(0, -1).filter((word, at) => word !== '=' && (word !== 'help' || at > 0))
  const found = new Map<string, string>()
  for (const [word, meaning = ''] of choices(before, typed, subcommands, commands))
    if (flagName(word).startsWith(typed) && !found.has(word)) found.set(word, meaning)
  return [...found].map(([word, meaning]) => `${word}\t${meaning}`)
}

function choices(
  before: readonly string[],
  typed: string,
  subcommands: readonly Subcommand[],
  commands: readonly Command[],
): Choice[] {
  const places = wordPlaces(before)
  const words = places.map((at) => before[at] ?? '')
  const subcommand = findSubcommand(words, subcommands, commands)
  const flags = [...(subcommand ? flagsOf(subcommand, commands) : []), ...GLOBAL_FLAGS]

  const awaited = findFlag(flags, before.at(-1))
  if (awaited?.required) return (awaited.argChoices ?? []).map((value) => [value])
  if (typed.startsWith('-'))
    return flags
      .filter(({ hidden }) => !hidden)
      .map(({ short, long = '', description }) => [short ?? long, description])

  const tools = commands.map((command): Choice => [command.name, summaryOf(command)])
  const [first, second] = words
  if (first === undefined) {
    const short = subcommands.map((one): Choice => [one.words.split(' ')[0] ?? '', one.summary])
    // The tools would drown the short subcommands in a list of everything.
    return typed === '' ? short : [...short, ...tools]
  }

  const family = second === undefined ? familyOf(first, subcommands) : []
  const next = family.map((one): Choice => [one.words.split(' ')[1] ?? '', one.summary])
  if (!subcommand) return next

  const given = before.slice((places[subcommand.words.split(' ').length - 1] ?? 0) + 1)
  const [key = '', label = ''] = Object.entries(subcommand.positionals ?? {})[given.length] ?? []
  if (key === 'tool_name') return tools
  const values = label.includes('|')
    ? label.match(/[\w-]+/g)
    : findFlag(flags, `--${key}`)?.argChoices
  return [...next, ...(values ?? []).map((value): Choice => [value])]
}
