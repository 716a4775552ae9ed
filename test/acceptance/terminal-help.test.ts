import { expect, test } from 'vitest'
import { readCommandLine } from '../../src/adapters/frontends/cli/dispatch.js'
import { findSubcommand } from '../../src/adapters/frontends/cli/find-subcommand.js'
import { SUBCOMMANDS } from '../../src/adapters/frontends/cli/subcommands/index.js'
import { readArguments } from '../../src/domain/core/commands/arguments.js'
import { COMMANDS } from '../../src/domain/workspace/catalog.js'

/** The words that a shell would pass on, up to a redirection or a pipe. */
function wordsOf(line) {
  const words = line.match(/"[^"]*"|'[^']*'|\S+/g)
  const end = words.findIndex((word) => /^[<>|]/.test(word))
  return words
    .slice(0, end < 0 ? undefined : end)
    .map((word) => word.replace(/^(["'])(.*)\1$/, '$2'))
}

test.each(SUBCOMMANDS)('$words has examples, which it can read', (form) => {
  expect(form.examples?.length).toBeGreaterThan(0)
  for (const words of form.examples.map(wordsOf)) {
    expect(findSubcommand(words, SUBCOMMANDS, COMMANDS)).toBe(form)
    const args = readCommandLine(form, words.slice(form.words.split(' ').length), COMMANDS)

    const command = COMMANDS.find(({ name }) => name === form.command)
    if (!command) continue
    // A subcommand that takes several files makes a call for each.
    const [file] = [args.file].flat()
    const own = Object.entries({ ...args, file, ...form.fixed }).filter(
      ([key]) => key in command.input.shape,
    )
    readArguments({ ...command, input: command.input.partial() }, Object.fromEntries(own))
  }
})
