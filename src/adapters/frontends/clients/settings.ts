import { type Address, type Launch, SERVER_NAME, TOKEN_VARIABLE } from './client.js'
import { findText, include, type JsonChange, set, when } from './json-file.js'

/** A hook of an earlier run, which may have had other paths or another agent. */
const OUR_HOOK = /pleach\S* (brief|connect \w+ --brief) (--as .* --store|--url) /

/** How a client's file spells a server. */
export interface Dialect {
  readonly key: string
  /** Whether an entry names its transport in `type`. */
  readonly typed: boolean
  readonly urlKey: string
  /** The prefix of a variable's name in `${…}`. */
  readonly variablePrefix: '' | 'env:'
}

/** Key by key, so that an `env` or a header that someone gave the server stays. */
export function serverEntry(dialect: Dialect, server: Launch | Address): JsonChange[] {
  const { key, typed, urlKey, variablePrefix } = dialect
  const at = (...path: string[]) => [key, SERVER_NAME, ...path]
  const isRemote = 'url' in server
  const fields = {
    ...(typed && { type: isRemote ? 'http' : 'stdio' }),
    ...(isRemote ? { [urlKey]: server.url } : server),
  }
  const bearer = `Bearer \${${variablePrefix}${TOKEN_VARIABLE}}`
  return [
    // An entry cannot be of both kinds.
    when(at(isRemote ? 'command' : urlKey), set(at(), fields)),
    ...Object.entries(fields).map(([field, value]) => set(at(field), value)),
    ...(isRemote ? [set(at('headers', 'Authorization'), bearer)] : []),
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

export function asSessionContext(additionalContext: string): unknown {
  return { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } }
}
