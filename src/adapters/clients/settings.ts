import { type Launch, SERVER_NAME } from './client.js'
import { findText, include, type JsonChange, set } from './json-file.js'

/** A hook of an earlier run, which may have had other paths or another agent. */
const OUR_HOOK = /pleach\S* (brief|connect \w+ --brief) --as .* --store /

/** Key by key, so that an `env` that someone gave the server stays. */
export function serverEntry(key: string, fields: Launch & { type?: 'stdio' }): JsonChange[] {
  return Object.entries(fields).map(([field, value]) => set([key, SERVER_NAME, field], value))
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
