import { expect, test } from 'vitest'
import { readForm } from '../../src/adapters/cli/dispatch.js'
import { findForm } from '../../src/adapters/cli/find-form.js'
import { SHORT_FORMS } from '../../src/adapters/cli/forms.js'
import { readArguments } from '../../src/domain/commands/arguments.js'
import { COMMANDS } from '../../src/domain/workspace/catalog.js'

/** The words that a shell would pass on, up to a redirection or a pipe. */
function wordsOf(line) {
  const words = line.match(/"[^"]*"|'[^']*'|\S+/g)
  const end = words.findIndex((word) => /^[<>|]/.test(word))
  return words
    .slice(0, end < 0 ? undefined : end)
    .map((word) => word.replace(/^(["'])(.*)\1$/, '$2'))
}

test.each(SHORT_FORMS)('$words has examples, which it can read', (form) => {
  expect(form.examples?.length).toBeGreaterThan(0)
  for (const words of form.examples.map(wordsOf)) {
    expect(findForm(words, SHORT_FORMS, COMMANDS)).toBe(form)
    const args = readForm(form, words.slice(form.words.split(' ').length), COMMANDS)

    const command = COMMANDS.find(({ name }) => name === form.command)
    if (!command) continue
    const own = Object.entries({ ...args, ...form.fixed }).filter(
      ([key]) => key in command.input.shape,
    )
    readArguments({ ...command, input: command.input.partial() }, Object.fromEntries(own))
  }
})
