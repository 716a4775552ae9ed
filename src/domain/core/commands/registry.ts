import { PleachError } from '../../../ports/index.js'
import { nearest } from '../text/nearest.js'
import { quoted } from '../text/words.js'
import { type Command, step } from './command.js'

/** What MCP clients take as the name of a tool. */
const COMMAND_NAME = /^[A-Za-z][\w-]{0,63}$/

/** Terminal commands that no tool can stand for, each with the reason. */
const TERMINAL_ONLY: Readonly<Record<string, string>> = {
  backup: "it writes to an operator's own disk",
  restore: "it reads an operator's own disk",
  login: 'it keeps a token in a file, and your client already has its token',
  setup: 'it makes the first account, which already exists if you can call a tool',
  files: "it moves bytes to and from the caller's own disk. The filestore tool lists the stores",
}

export function checkCommandNames(commands: readonly Command[]): void {
  const seen = new Set<string>()
  for (const { name } of commands) {
    if (!COMMAND_NAME.test(name)) {
      const rule = 'a letter, then up to 63 letters, digits, _ or -'
      throw new PleachError('invalid', `${quoted(name)} cannot name a command. Use ${rule}.`)
    }
    if (seen.has(name)) {
      throw new PleachError('invalid', `Two commands are named ${name}. Rename one of them.`)
    }
    seen.add(name)
  }
}

export function requireCommand(commands: readonly Command[], name: string): Command {
  const command = commands.find((candidate) => candidate.name === name)
  if (command) return command
  if (Object.hasOwn(TERMINAL_ONLY, name))
    throw new PleachError(
      'forbidden',
      `${name} is not a tool: ${TERMINAL_ONLY[name]}. A person runs "pleach ${name}" in a terminal.`,
    )

  const near = nearest(
    name,
    commands.map((candidate) => candidate.name),
  )
  const hint = near ? ` Did you mean ${near}?` : ''
  throw new PleachError('not_found', `There is no command ${quoted(name)}.${hint}`, {
    next: [step('List the tools', 'meta_tool', { action: 'list_summary' })],
  })
}

export function isTool(command: Command): boolean {
  return command.reach === undefined || command.reach === 'listed' || command.reach === 'unlisted'
}

export function notATool(command: Command): PleachError {
  if (command.reach !== 'person')
    return new PleachError('forbidden', `${command.name} is not a tool. ${command.description}`)
  return new PleachError(
    'forbidden',
    `${command.name} is a person's decision, so it is not a tool and no agent may call it. ` +
      `Ask a person to run "pleach ${command.name}" in a terminal.`,
  )
}
