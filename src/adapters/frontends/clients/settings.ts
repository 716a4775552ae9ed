import { SERVER_VARIABLES } from '../kit/server-variables.js'
import { type Address, type Launch, SERVER_NAME, TOKEN_VARIABLE } from './client.js'
import {
  findText,
  include,
  type JsonChange,
  remove,
  set,
  setIfAbsent,
  valueAt,
  when,
} from './json-file.js'

/** A hook of an earlier run, which may have had other paths or another agent, or be release 1's. */
const OUR_HOOK = /pleach\S* (connect \w+ --brief( |$)|brief --as .* --store )/

/** How a client's file spells a server. */
export interface Dialect {
  readonly key: string
  /** What stands for a variable's value. */
  readonly variable: (name: string) => string
  /** Whether a server gets the client's whole environment anyway. */
  readonly inherits: boolean
}

/** Key by key, so that an `env` or a header that someone gave the server stays. */
export function serverEntry(dialect: Dialect, server: Launch | Address): JsonChange[] {
  const { key, variable, inherits } = dialect
  const at = (...path: string[]) => [key, SERVER_NAME, ...path]
  const isRemote = 'url' in server
  const fields = { type: isRemote ? 'http' : 'stdio', ...server }
  const variables = isRemote || inherits ? [] : SERVER_VARIABLES
  return [
    // An entry cannot be of both kinds.
    when(at(isRemote ? 'command' : 'url'), set(at(), fields)),
    ...Object.entries(fields).map(([field, value]) => set(at(field), value)),
    ...variables.map((name) => setIfAbsent(at('env', name), variable(name))),
    ...(isRemote
      ? [set(at('headers', 'Authorization'), `Bearer ${variable(TOKEN_VARIABLE)}`)]
      : []),
  ]
}

export function startHook(event: string, line: string, entry: unknown): JsonChange {
  return (text) => {
    const earlier = findText(text, ['hooks', event], OUR_HOOK)
    return (earlier ? set(earlier, line) : include(['hooks', event], entry))(text)
  }
}

/** The shape that Claude Code, Codex and Gemini CLI share. */
export function groupedStartHook(command: string): JsonChange {
  return startHook('SessionStart', command, { hooks: [{ type: 'command', command }] })
}

/** Its group goes too, unless that holds another hook. */
export function withoutGroupedStartHook(text: string): string {
  const command = findText(text, ['hooks', 'SessionStart'], OUR_HOOK)
  if (command?.length !== 6) return text

  const hooks = valueAt(text, command.slice(0, 4))
  const isAlone = Array.isArray(hooks) && hooks.length === 1
  return remove(command.slice(0, isAlone ? 3 : 5))(text)
}

export function asSessionContext(additionalContext: string): unknown {
  return { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } }
}
